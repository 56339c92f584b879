#include "workflows/slurm/dispatch.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "judge/scoring/grade.hpp"
#include "judge/stored_evidence.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string login_name() {
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? user->pw_name : fmt::format("user {}", getuid());
}

class Dispatcher {
 public:
  Dispatcher(Gradebook& gradebook, const Task& task, const DispatchRules& rules, const fs::path& folder)
      : gradebook_(gradebook),
        task_(task),
        rules_(rules),
        exchange_(folder),
        submitter_(exchange_.submitter()),
        name_(slurm_name_for(folder)),
        task_hash_(evidence_hash(task)) {}

  DispatchState advance() {
    // Asked first: a job that has left the queue by now has written all that it ever will.
    std::vector<std::string> queue = slurm_queue(name_, submitter_.clusters);
    const bool has_changed = exchange_.task_hash() != task_hash_;
    if (has_changed || (rules_.fresh && !exchange_.is_fresh())) {
      if (!std::exchange(queue, {}).empty()) {
        cancel_slurm_jobs(name_, submitter_.clusters);
        state_.notes.push_back(fmt::format("the earlier jobs are cancelled, as {}",
                                           has_changed ? "the task has changed" : "--fresh starts anew"));
      }
      exchange_.open(task_hash_, rules_.fresh);
    }
    const bool fresh = exchange_.is_fresh();
    for (const GradingJob& job : jobs_for(gradebook_, task_.name)) collect_or_list(job, fresh);
    if (state_.unfinished == 0) {
      if (!queue.empty()) cancel_slurm_jobs(name_, submitter_.clusters);
      for (std::string& note : exchange_.notes()) state_.notes.push_back(std::move(note));
      exchange_.remove();
    } else if (!queue.empty()) {
      state_.queue = summary_of(queue) + queue_caveats();
    } else if (may_have_hidden_jobs()) {
      state_.queue = fmt::format(
          "the jobs are {}'s, and this cluster hides them from you; if they are lost, add --take-over",
          submitter_.user);
    } else {
      state_.queue = submit_round();
    }
    return std::move(state_);
  }

 private:
  static std::string summary_of(const std::vector<std::string>& queue) {
    std::vector<std::string> parts;
    for (const std::string& state : std::set(queue.begin(), queue.end()))
      parts.push_back(
          fmt::format("{} {}", count_of(std::ranges::count(queue, state), "job"), lower_case(state)));
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  std::string request() const {
    const SlurmSite& site = rules_.site;
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\ncpu {}\ngpu {}", site.partition, site.gpu_partition,
                       site.account, site.gres, rules_.cores, fmt::join(site.options, "\n"),
                       fmt::join(site.cpu_options, "\n"), fmt::join(site.gpu_options, "\n"));
  }

  // How many of the submissions that await the stage were in the latest round.
  std::size_t count_sent(Stage stage) {
    const unsigned round = exchange_.rounds();
    if (round == 0) return 0;
    const std::vector<std::string> listed = exchange_.list_of(round, stage);
    const std::set<std::string> sent(listed.begin(), listed.end());
    return std::ranges::count_if(lists_[stage], [&](const std::string& hash) { return sent.contains(hash); });
  }

  bool awaits_sent_work() { return count_sent(Stage::simulator) + count_sent(Stage::gpu) > 0; }

  bool may_have_hidden_jobs() {
    return !rules_.takes_over && !submitter_.user.empty() && submitter_.user != login_name() &&
           awaits_sent_work() && hides_other_users_jobs(submitter_.clusters);
  }

  // What the jobs that are out will not do.
  std::string queue_caveats() {
    std::string text;
    for (const Stage stage : {Stage::simulator, Stage::gpu}) {
      if (exchange_.rounds() > 0 && count_sent(stage) < lists_[stage].size())
        text = "; run this again once they have ended, to submit the new work";
    }
    if (exchange_.request() != request()) {
      text += fmt::format(
          "; they were submitted with other options: to use these, run 'scancel --name={}{}' first", name_,
          submitter_.clusters.contains("")
              ? ""
              : fmt::format(" --clusters={}", fmt::join(submitter_.clusters, ",")));
    }
    return text;
  }

  void collect(const GradingJob& job, Stage stage) {
    if (!exchange_.has_result(job.source_hash, stage)) return;
    std::optional<std::string> remark = exchange_.receipt(job.source_hash, stage);
    if (!remark) {
      remark = store_result(gradebook_, task_, job, exchange_.result(job.source_hash, stage)).value_or("");
      exchange_.put_receipt(job.source_hash, stage, *remark);
    }
    if (!remark->empty()) state_.faults.push_back(*remark);
  }

  bool needs_stage(const std::optional<Evidence>& evidence, Stage stage) const {
    if (!evidence || evidence->provenance.task_hash != task_hash_ || is_stale(*evidence)) return true;
    const Result result = grade(task_, *evidence);
    const bool awaits_case = std::ranges::any_of(cases_awaited(task_, *evidence), [&](const Case* awaited) {
      return stage == Stage::gpu ? awaited->timed || !rules_.simulates : !awaited->timed;
    });
    const bool is_unsupported = stage == Stage::gpu && has_kind(result.findings, FindingKind::unsupported);
    return awaits_case || is_unsupported || has_kind(result.findings, FindingKind::grader_fault);
  }

  void collect_or_list(const GradingJob& job, bool fresh) {
    const std::string& hash = job.source_hash;
    // Whether a stage is done is read before collecting, so that no result is counted without being stored.
    const bool is_simulated = exchange_.has_result(hash, Stage::simulator);
    const bool is_timed = exchange_.has_result(hash, Stage::gpu);
    has_results_ |= is_simulated || is_timed;
    collect(job, Stage::simulator);
    collect(job, Stage::gpu);
    std::optional<Evidence> evidence;
    if (!fresh || is_simulated) evidence = gradebook_.evidence_for(task_.name, hash);

    const bool simulates = rules_.simulates && !is_simulated && needs_stage(evidence, Stage::simulator);
    const bool times = rules_.uses_gpu && !is_timed && needs_stage(evidence, Stage::gpu);
    if (simulates) lists_[Stage::simulator].push_back(hash);
    if (times) lists_[Stage::gpu].push_back(hash);
    ++state_.total;
    if (simulates || times) {
      ++state_.unfinished;
      if (!exchange_.has_input(hash))
        exchange_.send(hash, {gradebook_.sources_of(job.attempts.front()), evidence});
    } else if (const std::optional<Evidence> latest = gradebook_.evidence_for(task_.name, hash)) {
      // The points may have changed, or the sources have gained an owner.
      store_result(gradebook_, task_, job, *latest);
    }
  }

  void give_up_if_stuck(unsigned rounds) {
    constexpr unsigned most_tries = 3;
    if (rounds < most_tries) return;
    // While the simulator has work, the GPU's may have been put off.
    const Stage stage = lists_[Stage::simulator].empty() ? Stage::gpu : Stage::simulator;
    if (exchange_.list_of(rounds - most_tries + 1, stage) != lists_[stage]) return;
    exchange_.forget_rounds();
    const std::string log = latest_slurm_log(exchange_.folder());
    throw GraderFault(fmt::format(
        "the jobs for {} have ended {} times without a result; 'warpgrade doctor --slurm' tries "
        "the nodes. {}",
        count_of(state_.unfinished, "submission"), most_tries,
        log.empty()
            ? "They left no log, so they may never have started."
            : fmt::format("The latest log in {} says:\n{}", (exchange_.folder() / "logs").string(), log)));
  }

  // Halves the array until it fits what the cluster lets one user submit.
  SlurmJobId submit_array(unsigned round, Stage stage, std::size_t per_part, const SlurmJobId& after) {
    constexpr unsigned usual_most_parts = 50;
    const bool uses_gpu = stage == Stage::gpu;
    const char* backend = !uses_gpu ? "sim" : rules_.simulates ? "auto" : "gpu";
    auto parts = static_cast<unsigned>(
        std::min<std::size_t>((lists_[stage].size() + per_part - 1) / per_part,
                              most_array_parts(rules_.site, uses_gpu, usual_most_parts)));
    for (;; parts /= 2) {
      SlurmJob job{name_, exchange_.folder(), rules_.worker, parts, rules_.cores, uses_gpu, after};
      job.command.insert(job.command.end(),
                         {"--exchange", exchange_.folder(), "--round", std::to_string(round), "--parts",
                          std::to_string(parts), "--backend", backend});
      try {
        SlurmJobId id = submit_to_slurm(rules_.site, job);
        submitter_ = {login_name(), {id.cluster}};
        exchange_.put_submitter(submitter_);
        return id;
      } catch (const TooManyJobs&) {
        if (parts == 1) throw;
      }
    }
  }

  // Nothing if it has to wait for a later round.
  std::optional<SlurmJobId> submit_gpu_array(unsigned round, std::size_t per_part, const SlurmJobId& after) {
    const bool follows_job = !after.number.empty();
    try {
      if (!follows_job || !has_separate_clusters(rules_.site))
        return submit_array(round, Stage::gpu, per_part, after);
    } catch (const TooManyJobs&) {
      if (!follows_job) throw;
    }
    exchange_.put_list(round, Stage::gpu, {});
    return std::nullopt;
  }

  std::string submit_round() {
    constexpr std::size_t per_core = 8;
    constexpr std::size_t per_gpu = 50;
    const unsigned round = exchange_.rounds() + 1;
    give_up_if_stuck(round - 1);
    // What was lost is spread thin, in case one submission takes its whole job down.
    const bool has_lost_work = awaits_sent_work();
    for (const Stage stage : {Stage::simulator, Stage::gpu}) exchange_.put_list(round, stage, lists_[stage]);
    exchange_.put_request(request());
    const std::string submitted = has_lost_work ? "submitted again as job " : "submitted as job ";
    SlurmJobId cpu;
    try {
      if (!lists_[Stage::simulator].empty())
        cpu = submit_array(round, Stage::simulator, has_lost_work ? 1 : per_core * rules_.cores, {});
      if (lists_[Stage::gpu].empty()) return submitted + cpu.number;
      const std::optional<SlurmJobId> gpu = submit_gpu_array(round, has_lost_work ? 1 : per_gpu, cpu);
      if (!gpu) return submitted + cpu.number + "; once it has ended, this command submits the GPU jobs";
      return submitted + (cpu.number.empty() ? "" : cpu.number + " and ") + gpu->number;
    } catch (const InputError&) {
      if (!cpu.number.empty()) cancel_slurm_jobs(name_, submitter_.clusters);
      exchange_.forget_rounds();
      if (!has_results_) exchange_.remove();
      throw;
    }
  }

  Gradebook& gradebook_;
  const Task& task_;
  const DispatchRules& rules_;
  Exchange exchange_;
  Submitter submitter_;
  std::string name_;
  std::string task_hash_;
  std::map<Stage, std::vector<std::string>> lists_;
  bool has_results_ = false;
  DispatchState state_;
};

}  // namespace

DispatchState advance_dispatch(Gradebook& gradebook, const Task& task, const DispatchRules& rules) {
  const fs::path root = fs::canonical(gradebook.file()) += ".slurm";
  // It holds what the gradebook does, and so is as private.
  if (fs::create_directory(root)) {
    const bool is_shared =
        (fs::status(gradebook.file()).permissions() & fs::perms::group_write) != fs::perms::none;
    fs::permissions(root, is_shared ? fs::perms::others_all : fs::perms::others_all | fs::perms::group_all,
                    fs::perm_options::remove);
  }
  const FileLock one_at_a_time(root / (task.name + ".lock"));
  refuse_if_released(gradebook, task.name);
  return Dispatcher(gradebook, task, rules, root / task.name).advance();
}

}  // namespace warpgrade
