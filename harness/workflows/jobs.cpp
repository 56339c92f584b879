#include "workflows/jobs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/scoring/grade.hpp"
#include "judge/stored_evidence.hpp"
#include "system/errors.hpp"
#include "system/parallel.hpp"

namespace warpgrade {
namespace {

bool has_wall_clock_finding(const std::vector<Finding>& findings) {
  return std::ranges::any_of(findings, &Finding::by_wall_clock);
}

// What remains when all that a wall clock has newly decided is taken out; nothing at all if it stopped the
// compiler. The flag tells whether there was any such thing.
std::pair<bool, std::optional<Evidence>> without_new_timeouts(Evidence evidence,
                                                              const std::optional<Evidence>& earlier) {
  const bool continues =
      earlier && !is_stale(*earlier) && earlier->provenance.task_hash == evidence.provenance.task_hash;
  if (has_wall_clock_finding(evidence.findings))
    return {!continues || !has_wall_clock_finding(earlier->findings), std::nullopt};
  std::size_t stopped = 0;
  for (const auto runs : {&Evidence::simulated, &Evidence::on_gpu}) {
    stopped += std::erase_if(evidence.*runs, [&](const auto& run) {
      return has_wall_clock_finding(run.second.findings) &&
             !(continues && ((*earlier).*runs).contains(run.first));
    });
  }
  return {stopped > 0, std::move(evidence)};
}

}  // namespace

std::vector<GradingJob> jobs_for(Gradebook& gradebook, const std::string& task) {
  const std::vector<Attempt> attempts = gradebook.attempts(task);
  const Directory directory = gradebook.directory();
  std::vector<GradingJob> jobs;
  std::map<std::string, std::size_t> positions;
  for (const Attempt& attempt : attempts) {
    // A withdrawn attempt is kept up to date too, so that restoring it gives a mark under the present task.
    if (!attempt.arrival.problem.empty()) continue;
    const auto [position, is_new] = positions.emplace(attempt.source_hash, jobs.size());
    if (is_new) jobs.push_back({attempt.source_hash, directory.at(attempt.student).handle});
    jobs[position->second].attempts.push_back(attempt.id);
  }
  return jobs;
}

void run_jobs(const Assess& assess, const std::vector<GradingJob>& jobs, const JobPorts& ports,
              unsigned threads) {
  std::mutex mutex;
  std::map<std::size_t, std::optional<Evidence>> second_tries;
  // Fewer jobs than cores leave room for several cases of each at once.
  const auto threads_each =
      static_cast<unsigned>(std::max<std::size_t>(threads / std::max<std::size_t>(jobs.size(), 1), 1));
  run_in_parallel(jobs.size(), threads, [&](std::size_t index) {
    const JobInput input = ports.input(jobs[index]);
    const Evidence evidence = assess(input.sources, input.earlier, threads_each);
    auto [was_stopped, rest] = without_new_timeouts(evidence, input.earlier);
    if (!was_stopped) return ports.finished(jobs[index], evidence);
    const std::scoped_lock lock(mutex);
    second_tries[index] = std::move(rest);
  });
  for (auto& [index, rest] : second_tries)
    ports.finished(jobs[index], assess(ports.input(jobs[index]).sources, std::move(rest), 1));
}

void refuse_if_released(Gradebook& gradebook, const std::string& task) {
  const std::optional<TaskRecord> known = gradebook.task(task);
  if (!known || known->released_at.empty()) return;
  throw InputError(
      fmt::format("the marks of '{}' were released at {}, and are frozen; 'warpgrade regrade {} [PATH]' "
                  "shows what grading again would change",
                  task, known->released_at, task));
}

std::optional<std::string> store_result(Gradebook& gradebook, const Task& task, const GradingJob& job,
                                        const Evidence& evidence) {
  const Result result = grade(task, evidence);
  const auto fault = std::ranges::find(result.findings, FindingKind::grader_fault, &Finding::kind);
  const bool failed = fault != result.findings.end();
  bool keeps_earlier = false;
  gradebook.change([&] {
    for (const AttemptId attempt : job.attempts) {
      const bool keeps = failed && gradebook.evidence_of(attempt);
      if (!keeps) gradebook.record(attempt, evidence, result);
      keeps_earlier |= keeps;
    }
  });
  if (!failed) return std::nullopt;
  return fmt::format("{} could not be judged{}: {}", job.name,
                     keeps_earlier ? ", and keeps the earlier result" : "", fault->message);
}

}  // namespace warpgrade
