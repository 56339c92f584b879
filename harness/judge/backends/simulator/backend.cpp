#include "judge/backends/simulator/backend.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include <fmt/format.h>

#include "judge/answers/answer_check.hpp"
#include "judge/backends/simulator/student_lines.hpp"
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

SimulatorBackend::Expected SimulatorBackend::run_reference(const Case& test_case, unsigned threads) const {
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
  const BuiltSubmission reference{reference_(), task_.reference, threads};
  Simulation simulation = simulate_case(confinement_, task_, test_case, reference);
  for (const Finding& finding : simulation.execution.findings) {
    if (finding.kind == FindingKind::unsupported)
      expected.obstacles.push_back({FindingKind::unsupported, "in the task's reference, " + finding.message});
  }
  if (!expected.obstacles.empty()) return expected;
  require_reference_answer(task_, test_case, simulation.execution);
  check_.require_usable(test_case, *simulation.execution.answer, [&] {
    return simulate_case(confinement_, task_, test_case, reference, Experiment::slow_events).execution;
  });
  expected.answer = std::move(simulation.execution.answer);
  expected.counters = simulation.report.profile.counters_for_rules();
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

const SimulatorBackend::Expected& SimulatorBackend::expected_for(const Case& test_case, unsigned threads) {
  Slot& slot = expected_.at(test_case.name);
  const std::scoped_lock lock(slot.mutex);
  if (!slot.expected)
    slot.expected = task_.kit ? take_from_kit(test_case) : run_reference(test_case, threads);
  return *slot.expected;
}

CaseRun SimulatorBackend::run(const Case& test_case, const BuiltSubmission& submission) {
  const Expected& expected = expected_for(test_case, submission.threads);
  if (!expected.obstacles.empty()) return check_.judge_failure(test_case, expected.obstacles);
  Simulation simulation = simulate_case(confinement_, task_, test_case, submission);
  const std::optional<std::string>& answer = expected.answer ? expected.answer : simulation.execution.answer;
  CaseRun run = check_.judge(test_case, simulation.execution, answer ? *answer : std::string_view());
  run.profile = std::move(simulation.report.profile);
  run.profile.launches = {};
  run.reference_counters = expected.counters;
  const bool is_kernel_alone = std::holds_alternative<KernelShape>(task_.shape->form);
  if (is_kernel_alone || (!task_.support.empty() && entry_of(task_) == nullptr))
    point_at_only_store(submission.sources, run);
  if (entry_of(task_) != nullptr) point_at_main_store(submission.sources, run);
  return run;
}

void SimulatorBackend::run(const std::vector<const Case*>& cases, const BuiltSubmission& submission,
                           Evidence& evidence) {
  std::vector<CaseRun> runs(cases.size());
  std::vector<std::uint64_t> sizes(cases.size());
  std::ranges::transform(cases, sizes.begin(),
                         [&](const Case* test_case) { return input_bytes(task_, *test_case); });
  run_sharing_cores(sizes, submission.threads, [&](std::size_t index, unsigned threads) {
    try {
      runs[index] = run(*cases[index], {submission.build, submission.sources, threads});
    } catch (const GraderFault& fault) {
      runs[index] = check_.judge_failure(*cases[index], {{FindingKind::grader_fault, fault.what()}});
    }
  });
  for (std::size_t index = 0; index < cases.size(); ++index)
    evidence.simulated[cases[index]->name] = std::move(runs[index]);
}

}  // namespace warpgrade
