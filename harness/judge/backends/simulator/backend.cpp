#include "judge/backends/simulator/backend.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include <fmt/format.h>

#include "judge/answers/answer_check.hpp"
#include "judge/cases/layout.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/parallel.hpp"
#include "system/text/digest.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

bool fits_case(const Task& task, const Case& test_case, std::size_t answer_bytes) {
  return entry_of(task) == nullptr || answer_bytes == lay_out(task, test_case).answer_bytes();
}

}  // namespace

std::string installation_identity() {
  std::string identity = WARPGRADE_VERSION;
  for (const fs::path& program :
       {warpgrade_program(), helper_program("simulator"), helper_program("sim-driver")}) {
    std::error_code absent;
    identity += fmt::format(" {} {}", fs::file_size(program, absent),
                            fs::last_write_time(program, absent).time_since_epoch().count());
  }
  return identity;
}

SimulatorBackend::SimulatorBackend(const BackendContext& context)
    : task_(context.task),
      confinement_(context.confinement),
      check_(context.check),
      reference_(context.reference) {
  cache_key_ = Digest("expected answers 1")
                   .add("task", evidence_hash(task_))
                   .add("toolkit", context.toolkit.description())
                   .add("simulator", installation_identity())
                   .hex();
  for (const Case& test_case : task_.cases) expected_[test_case.name];
}

SimulatorBackend::Expected SimulatorBackend::run_reference(const Case& test_case) const {
  // The file holds the counters and then the answer.
  const fs::path path = cache_folder("answers") / Digest(cache_key_).add("case", test_case.name).hex();
  const FileLock lock(path.string() + ".lock");
  Expected expected;
  const auto cached = read_file_if_present(path);
  if (cached && cached->size() >= sizeof(Counters) &&
      fits_case(task_, test_case, cached->size() - sizeof(Counters))) {
    std::memcpy(&expected.counters, cached->data(), sizeof(Counters));
    expected.answer = cached->substr(sizeof(Counters));
    return expected;
  }
  Simulation simulation = simulate_case(confinement_, task_, test_case, reference_(), task_.reference);
  for (const Finding& finding : simulation.execution.findings) {
    if (finding.kind == FindingKind::unsupported)
      expected.obstacles.push_back({FindingKind::unsupported, "in the task's reference, " + finding.message});
  }
  if (!expected.obstacles.empty()) return expected;
  require_reference_answer(task_, test_case, simulation.execution);
  expected.answer = std::move(simulation.execution.answer);
  expected.counters = simulation.report.profile.totals;
  publish_file(path, std::string(reinterpret_cast<const char*>(&expected.counters), sizeof(Counters)) +
                         *expected.answer);
  return expected;
}

SimulatorBackend::Expected SimulatorBackend::take_from_kit(const Case& test_case) const {
  const ExpectedResult& result = task_.kit->expected.at(test_case.name);
  if (result.answer ? !fits_case(task_, test_case, result.answer->size()) : !test_case.fallback) {
    throw InputError(fmt::format("the kit's expected result does not fit case '{}'; download the kit again",
                                 test_case.name));
  }
  return {result};
}

const SimulatorBackend::Expected& SimulatorBackend::expected_for(const Case& test_case) {
  Slot& slot = expected_.at(test_case.name);
  const std::scoped_lock lock(slot.mutex);
  if (!slot.expected) slot.expected = task_.kit ? take_from_kit(test_case) : run_reference(test_case);
  return *slot.expected;
}

CaseRun SimulatorBackend::run(const Case& test_case, const Build& build, const Sources& sources) {
  const Expected& expected = expected_for(test_case);
  if (!expected.obstacles.empty()) return check_.judge_failure(test_case, expected.obstacles);
  Simulation simulation = simulate_case(confinement_, task_, test_case, build, sources);
  const std::optional<std::string>& answer = expected.answer ? expected.answer : simulation.execution.answer;
  CaseRun run = check_.judge(test_case, simulation.execution, answer ? *answer : std::string_view());
  run.profile = std::move(simulation.report.profile);
  run.reference_counters = expected.counters;
  return run;
}

void SimulatorBackend::run(const std::vector<const Case*>& cases, const BuiltSubmission& submission,
                           unsigned threads, Evidence& evidence) {
  std::vector<CaseRun> runs(cases.size());
  run_in_parallel(cases.size(), threads, [&](std::size_t index) {
    try {
      runs[index] = run(*cases[index], submission.build, submission.sources);
    } catch (const GraderFault& fault) {
      runs[index] = check_.judge_failure(*cases[index], {{FindingKind::grader_fault, fault.what()}});
    }
  });
  for (std::size_t index = 0; index < cases.size(); ++index)
    evidence.simulated[cases[index]->name] = std::move(runs[index]);
}

AnswerSource SimulatorBackend::trace_answer(const Case& test_case, const Build& build, const Sources& sources,
                                            const Counters& counters, std::vector<Finding>& findings) {
  const std::string& expected = expected_for(test_case).answer.value();
  const auto differing = [&](const std::string& answer) {
    return static_cast<double>(check_.compare(test_case, expected, answer).differing);
  };
  // Values that are right without any work, such as the empty bins of a histogram, say nothing.
  const double to_compute =
      std::min(differing(untouched_answer(task_, test_case)), differing(std::string(expected.size(), '\0')));
  if (to_compute == 0) return AnswerSource::unchecked;
  const auto conclude = [&](AnswerSource source, const char* message) {
    Finding finding{FindingKind::not_on_device, message,
                    "The task is to compute the result in a kernel. The host may only move data, and add up "
                    "a few partial results."};
    if (source == AnswerSource::doubtful) finding.severity = Severity::warning;
    finding.case_name = test_case.name;
    findings.push_back(std::move(finding));
    return source;
  };

  constexpr double token_share = 0.05;
  const Simulation without_kernels =
      simulate_case(confinement_, task_, test_case, build, sources, Experiment::skip_kernels);
  const double half_the_input = static_cast<double>(input_bytes(task_, test_case)) / 2;
  const bool kernels_see_little =
      counters[Counter::global_load_bytes] < half_the_input && counters[Counter::texture_fetches] == 0;
  const double left_to_kernels =
      without_kernels.execution.answer ? differing(*without_kernels.execution.answer) : to_compute;
  if (left_to_kernels == 0 || (left_to_kernels <= token_share * to_compute && kernels_see_little)) {
    return conclude(AnswerSource::host,
                    "the answer is still right when no kernel runs, so it is not computed on the device");
  }
  // A whole program reads its input on the host by design. One that has stopped early may not have read all
  // that it would.
  if (entry_of(task_) == nullptr ||
      (without_kernels.report.returned &&
       static_cast<double>(without_kernels.report.input_bytes_read_by_host) < half_the_input)) {
    return AnswerSource::device;
  }
  // A program that only checks itself on the host stays right here, or gives up.
  const Simulation scrambled =
      simulate_case(confinement_, task_, test_case, build, sources, Experiment::scramble_host_view);
  if (!scrambled.execution.answer ||
      static_cast<double>(scrambled.report.input_bytes_read_by_host) < half_the_input ||
      differing(*scrambled.execution.answer) <= to_compute / 2) {
    return AnswerSource::device;
  }
  if (scrambled.report.answer_was_uploaded || kernels_see_little) {
    return conclude(AnswerSource::host,
                    "the answer follows what the host reads of the inputs, and the kernels only pass it on");
  }
  return conclude(AnswerSource::doubtful,
                  "the answer depends on what the host reads of the inputs; a person must judge how much of "
                  "the work the host does");
}

}  // namespace warpgrade
