#include "cluster/dispatch.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "grading/grade.hpp"
#include "os/errors.hpp"
#include "text/strings.hpp"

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
    const bool is_new = exchange_.task_hash() != task_hash_;
    if (is_new && !std::exchange(queue, {}).empty()) cancel_slurm_jobs(name_);
    if (is_new) exchange_.open(task_hash_);
    for (const GradingJob& job : jobs_for(gradebook_, task_.name)) take_stock(job, is_new && rules_.fresh);
    if (state_.unfinished == 0) {
      if (!queue.empty()) cancel_slurm_jobs(name_);
      state_.notes = exchange_.notes();
      exchange_.remove();
    } else {
      state_.queue = queue.empty() ? submit_round() : summary_of(queue);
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
    if (!evidence || evidence->provenance.task_hash != task_hash_) return true;
    const Result result = grade(task_, *evidence);
    const bool awaits_case = std::ranges::any_of(cases_awaited(task_, *evidence), [&](const Case* awaited) {
      return stage == Stage::gpu ? awaited->timed || !rules_.simulates : !awaited->timed;
    });
    const bool is_unsupported = stage == Stage::gpu && has_kind(result.findings, Kind::unsupported);
    return awaits_case || is_unsupported || has_kind(result.findings, Kind::grader_fault);
  }

  void take_stock(const GradingJob& job, bool fresh) {
    const std::string& hash = job.source_hash;
    // Whether a stage is done is read before collecting, so that no result is counted without being stored.
    const bool is_simulated = exchange_.has_result(hash, Stage::simulator);
    const bool is_timed = exchange_.has_result(hash, Stage::gpu);
    collect(job, Stage::simulator);
    collect(job, Stage::gpu);
    const bool has_parcel = exchange_.has_parcel(hash);
    std::optional<Evidence> evidence;
    if (has_parcel && !is_simulated) evidence = exchange_.receive(hash, Stage::simulator).earlier;
    if (has_parcel ? is_simulated : !fresh) evidence = gradebook_.evidence_for(task_.name, hash);

    const bool simulates = rules_.simulates && !is_simulated && needs_stage(evidence, Stage::simulator);
    const bool times = rules_.uses_gpu && !is_timed && needs_stage(evidence, Stage::gpu);
    if (simulates) lists_[Stage::simulator].push_back(hash);
    if (times) lists_[Stage::gpu].push_back(hash);
    ++state_.total;
    if (simulates || times) {
      ++state_.unfinished;
      if (!has_parcel) exchange_.send(hash, {gradebook_.sources_of(job.attempts.front()), evidence});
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
    throw GraderFault(
        fmt::format("the jobs for {} have ended {} times without a result; 'warpgrade doctor --slurm' tries "
                    "the nodes. The latest log in {} says:\n{}",
                    count_of(state_.unfinished, "submission"), most_tries,
                    (exchange_.folder() / "logs").string(), latest_slurm_log(exchange_.folder())));
  }

  std::string submit_round() {
    constexpr std::size_t most_parts = 50;
    const unsigned round = exchange_.rounds() + 1;
    give_up_if_stuck(round - 1);
    for (const Stage stage : {Stage::simulator, Stage::gpu}) exchange_.put_list(round, stage, lists_[stage]);
    std::vector<std::string> ids;
    for (const auto& [stage, hashes] : lists_) {
      if (hashes.empty()) continue;
      // What was lost is spread thin, in case one submission takes its whole job down.
      const std::size_t each = round > 1 ? 1 : stage == Stage::gpu ? 50 : 8 * rules_.cores;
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
        throw;
      }
    }
    return fmt::format("submitted {}as job {}", round > 1 ? "again " : "", fmt::join(ids, " and "));
  }

  Gradebook& gradebook_;
  const Task& task_;
  const DispatchRules& rules_;
  Exchange exchange_;
  std::string name_;
  std::string task_hash_;
  std::map<Stage, std::vector<std::string>> lists_;
  DispatchState state_;
};

}  // namespace

DispatchState advance_dispatch(Gradebook& gradebook, const Task& task, const DispatchRules& rules) {
  const fs::path root = fs::canonical(gradebook.file()) += ".slurm";
  // It holds what the gradebook does, and so is as private.
  if (fs::create_directory(root)) {
    const fs::perms shared = fs::status(gradebook.file()).permissions() & fs::perms::group_write;
    fs::permissions(root, fs::perms::owner_all | (shared == fs::perms::none ? shared : fs::perms::group_all));
  }
  const FileLock one_at_a_time(root / (task.name + ".lock"));
  refuse_if_released(gradebook, task.name);
  return Dispatcher(gradebook, task, rules, root / task.name).advance();
}

}  // namespace warpgrade
