#include "gpu/backend.hpp"

#include <algorithm>

#include "os/errors.hpp"
#include "task/program_input.hpp"
#include "text/strings.hpp"

namespace warpgrade {
namespace {

constexpr unsigned warm_up_calls = 2;
constexpr unsigned most_timed_calls = 9;
constexpr unsigned fewest_timed_calls = 3;
constexpr double enough_seconds = 3;

double median_milliseconds(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  return 1000 * seconds[seconds.size() / 2];
}

}  // namespace

bool GpuBackend::can_time() const {
  return contains(lower_case(card_.name), lower_case(task_.gpu));
}

template <typename Action>
auto GpuBackend::with_reference(const Case& test_case, Action action) {
  try {
    if (!reference_)
      reference_ = std::make_unique<GpuWorker>(confinement_, toolkit_, task_, reference_build_());
    reference_->load(test_case);
    return action(*reference_);
  } catch (const WorkerFailed& failure) {
    reference_.reset();
    throw GraderFault("the task's reference fails: " + failure.finding.message);
  } catch (const GraderFault&) {
    reference_.reset();
    throw;
  }
}

const std::string& GpuBackend::expected_for(const Case& test_case) {
  if (const auto known = expected_.find(test_case.name); known != expected_.end()) return known->second;
  if (!task_.entry) {
    const Execution execution = run_program(test_case, reference_build_());
    require_reference_answer(task_, test_case, execution);
    return expected_[test_case.name] = *execution.answer;
  }
  std::string answer = with_reference(test_case, [](GpuWorker& reference) {
    reference.call();
    return std::string(reference.answer());
  });
  return expected_[test_case.name] = std::move(answer);
}

// The two take turns, so that whatever slows the GPU slows both.
Timing GpuBackend::measure(const Case& test_case, GpuWorker& student) {
  std::vector<double> own;
  std::vector<double> reference;
  double spent = 0;
  for (unsigned round = 0; own.size() < (spent < enough_seconds ? most_timed_calls : fewest_timed_calls);
       ++round) {
    const double reference_seconds =
        with_reference(test_case, [](GpuWorker& worker) { return worker.call(); });
    const double own_seconds = student.call();
    spent += own_seconds;
    if (round < warm_up_calls) continue;
    reference.push_back(reference_seconds);
    own.push_back(own_seconds);
  }
  return {median_milliseconds(own), median_milliseconds(reference)};
}

CaseRun GpuBackend::run_entry(const Case& test_case, const Build& build,
                              std::unique_ptr<GpuWorker>& student) {
  if (!student) student = std::make_unique<GpuWorker>(confinement_, toolkit_, task_, build);
  const std::string& expected = expected_for(test_case);
  const auto judge_last_call = [&] {
    Execution execution{.answer = std::string(student->answer())};
    if (const auto failure = student->ignored_failure()) execution.findings.push_back(*failure);
    return judge(task_, test_case, execution, expected);
  };
  try {
    student->load(test_case);
    for (unsigned call = 0; call < test_case.calls; ++call) student->call();
    CaseRun run = judge_last_call();
    if (!test_case.timed || run.outcome != Outcome::right) return run;
    const Timing timing = measure(test_case, *student);
    run = judge_last_call();
    if (!(timing.milliseconds > 0)) throw GraderFault("the measured time is impossible");
    if (run.outcome == Outcome::right) run.timing = timing;
    return run;
  } catch (const WorkerFailed& failure) {
    student.reset();
    return judge(task_, test_case, {.findings = {failure.finding}, .process = failure.process}, expected);
  }
}

Execution GpuBackend::run_program(const Case& test_case, const Build& build) const {
  constexpr unsigned start_up_seconds = 5;
  const TempFolder scratch;
  Command command = gpu_driver_command(toolkit_, {"main", build.module}, scratch.path());
  command.readable.push_back(build.module);
  command.limits = host_limits(task_.limits);
  command.limits.wall_seconds = command.limits.cpu_seconds = task_.limits.gpu_seconds + start_up_seconds;
  const Descriptor input = give_input(expand_input(task_, test_case), command);
  Execution execution{.process = run_sandboxed(confinement_, std::move(command))};
  if (execution.process.succeeded()) execution.answer = execution.process.standard_output;
  if (!execution.answer) execution.findings.push_back(explain_ending(execution.process, false));
  return execution;
}

std::map<std::string, CaseRun> GpuBackend::run(const std::vector<const Case*>& cases, const Build& build) {
  reference_build_();  // compiled before the GPU is taken
  const FileLock exclusive("/tmp/warpgrade-gpu-" + card_.bus_address + ".lock");
  std::map<std::string, CaseRun> runs;
  std::unique_ptr<GpuWorker> student;
  for (const Case* test_case : cases) {
    try {
      runs[test_case->name] =
          task_.entry ? run_entry(*test_case, build, student)
                      : judge(task_, *test_case, run_program(*test_case, build), expected_for(*test_case));
    } catch (const GraderFault& fault) {
      student.reset();
      runs[test_case->name] =
          judge(task_, *test_case, {.findings = {{Kind::grader_fault, fault.what()}}}, "");
    }
  }
  return runs;
}

}  // namespace warpgrade
