#include "workflows/slurm/dispatch.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "judge/scoring/grade.hpp"
#include "judge/stored_evidence.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

class Dispatcher {
 public:
  Dispatcher(Gradebook& gradebook, const Task& task, const DispatchRules& rules, const fs::path& folder)
      : gradebook_(gradebook),
        task_(task),
        rules_(rules),
        exchange_(folder),
        name_(slurm_name_for(folder)),
        task_hash_(evidence_hash(task)) {}

  DispatchState advance() {
    // Asked first: a job that has left the queue by now has written all that it ever will.
    std::vector<std::string> queue = slurm_queue(name_);
    const bool has_changed = exchange_.task_hash() != task_hash_;
    if (has_changed || (rules_.fresh && !exchange_.is_fresh())) {
      if (!std::exchange(queue, {}).empty()) {
        cancel_slurm_jobs(name_);
        state_.notes.push_back(fmt::format("the earlier jobs are cancelled, as {}",
                                           has_changed ? "the task has changed" : "--fresh starts anew"));
      }
      exchange_.open(task_hash_, rules_.fresh);
    }
    const bool fresh = exchange_.is_fresh();
    for (const GradingJob& job : jobs_for(gradebook_, task_.name)) take_stock(job, fresh);
    if (state_.unfinished == 0) {
      if (!queue.empty()) cancel_slurm_jobs(name_);
      for (std::string& note : exchange_.notes()) state_.notes.push_back(std::move(note));
      exchange_.remove();
    } else {
      state_.queue = queue.empty() ? submit_round() : summary_of(queue) + remarks_on_queue();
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
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", site.partition, site.gpu_partition, site.account, site.gres,
                       rules_.cores, fmt::join(site.options, "\n"));
  }

  // How many of the submissions that await the stage were in the latest round.
  std::size_t count_sent(Stage stage) {
    const unsigned round = exchange_.rounds();
    if (round == 0) return 0;
    const std::vector<std::string> listed = exchange_.list_of(round, stage);
    const std::set<std::string> sent(listed.begin(), listed.end());
    return std::ranges::count_if(lists_[stage], [&](const std::string& hash) { return sent.contains(hash); });
  }

  // What the jobs that are out will not do.
  std::string remarks_on_queue() {
    std::string text;
    for (const Stage stage : {Stage::simulator, Stage::gpu}) {
      if (exchange_.rounds() > 0 && count_sent(stage) < lists_[stage].size())
        text = "; run this again once they have ended, to submit the new work";
    }
    if (exchange_.request() != request())
      text += fmt::format(
          "; they were submitted with other options: to use these, run 'scancel --name={}' first", name_);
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

  void take_stock(const GradingJob& job, bool fresh) {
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
    for (const Stage stage : {Stage::simulator, Stage::gpu}) {
      if (exchange_.list_of(rounds - most_tries + 1, stage) != lists_[stage]) return;
    }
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

  std::string submit_round() {
    constexpr std::size_t most_parts = 50;
    const unsigned round = exchange_.rounds() + 1;
    give_up_if_stuck(round - 1);
    const bool has_lost_work = count_sent(Stage::simulator) + count_sent(Stage::gpu) > 0;
    for (const Stage stage : {Stage::simulator, Stage::gpu}) exchange_.put_list(round, stage, lists_[stage]);
    exchange_.put_request(request());
    std::vector<std::string> ids;
    for (const auto& [stage, hashes] : lists_) {
      if (hashes.empty()) continue;
      // What was lost is spread thin, in case one submission takes its whole job down.
      const std::size_t each = has_lost_work ? 1 : stage == Stage::gpu ? 50 : 8 * rules_.cores;
      SlurmJob job{name_,
                   exchange_.folder(),
                   rules_.worker,
                   static_cast<unsigned>(std::min((hashes.size() + each - 1) / each, most_parts)),
                   rules_.cores,
                   stage == Stage::gpu,
                   ids.empty() ? "" : ids.front()};
      job.command.insert(job.command.end(),
                         {"--exchange", exchange_.folder(), "--round", std::to_string(round), "--parts",
                          std::to_string(job.parts), "--backend",
                          stage == Stage::simulator ? "sim"
                          : rules_.simulates        ? "auto"
                                                    : "gpu"});
      try {
        ids.push_back(submit_to_slurm(rules_.site, job));
      } catch (const InputError&) {
        if (!ids.empty()) cancel_slurm_jobs(name_);
        exchange_.forget_rounds();
        if (!has_results_) exchange_.remove();
        throw;
      }
    }
    return fmt::format("submitted {}as job {}", has_lost_work ? "again " : "", fmt::join(ids, " and "));
  }

  Gradebook& gradebook_;
  const Task& task_;
  const DispatchRules& rules_;
  Exchange exchange_;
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
