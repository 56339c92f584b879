// Runs a whole program on a card, and times it there.
#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "judge/backends/gpu/card_session.hpp"
#include "judge/program_shape/input.hpp"
#include "judge/program_shape/program_timing.hpp"
#include "protocol/gpu_activity.hpp"
#include "system/errors.hpp"
#include "system/stopwatch.hpp"
#include "system/text/encoding.hpp"

namespace warpgrade {
namespace {

// Empty if the toolkit has none. NVIDIA's installer, conda and Debian each put it somewhere else.
fs::path find_cupti(const Toolkit& toolkit) {
  const std::string name = "libcupti.so." + toolkit.version.substr(0, toolkit.version.find('.'));
  for (const fs::path& folder :
       {toolkit.runtime_library.parent_path(), toolkit.root / "extras/CUPTI/lib64"}) {
    if (fs::exists(folder / name)) return folder / name;
  }
  return {};
}

struct RunOnCard {
  Execution execution;
  gpu::ActivityReport activity;
  double wall_seconds = 0;

  ProgramTimes times() const {
    return {1e-9 * static_cast<double>(activity.busy_nanoseconds), wall_seconds, activity.kernels};
  }
};

class ProgramSession : public CardSession {
 public:
  ProgramSession(const ProgramShape& shape, GpuContext& context, CardState& card, const Build& build)
      : shape_(shape), context_(context), task_(context.task), card_(card), build_(build) {}

  CaseRun run(const Case& test_case) override {
    const std::string_view expected = expected_for(test_case);
    if (test_case.timed && !cupti_.empty()) {
      CaseRun run;
      std::optional<Timing> timing = settle_timing([&] { return measure(test_case, expected, run); });
      run.timing = std::move(timing);
      return run;
    }
    CaseRun run = context_.check.judge(test_case, run_submission(test_case).execution, expected);
    if (test_case.timed && run.outcome == Outcome::right) {
      run.timing = not_timed(fmt::format(
          "whole programs are timed with CUPTI, which the toolkit in {} lacks; install cuda-cupti",
          context_.toolkit.root.string()));
    }
    return run;
  }

 private:
  static Timing not_timed(std::string reason) {
    return {.status = TimingStatus::noisy, .doubt = std::move(reason)};
  }

  std::string_view expected_for(const Case& test_case) {
    GpuCaseData& data = context_.cases.at(test_case.name);
    const std::scoped_lock lock(data.mutex);
    if (data.expected) return data.expected->text();
    const Execution execution = run_reference(test_case).execution;
    context_.check.require_usable(test_case, *execution.answer,
                                  [&] { return run_reference(test_case).execution; });
    return data.keep_expected(*execution.answer);
  }

  // The two take turns, so that whatever slows the GPU slows both. `run` is left as the last one's.
  std::optional<Timing> measure(const Case& test_case, std::string_view expected, CaseRun& run) {
    Expectation expectation = expectation_for(task_, test_case, card_.card.limits);
    double& quiet_seconds = card_.quiet_seconds[test_case.name];
    expectation.quiet_seconds = quiet_seconds;
    std::vector<ProgramTimes> own;
    std::vector<ProgramTimes> reference;
    while (needs_another_run(own, reference, expectation)) {
      const RunOnCard submission = run_submission(test_case);
      run = context_.check.judge(test_case, submission.execution, expected);
      if (run.outcome != Outcome::right) return std::nullopt;
      // Whether CUPTI works is judged by the reference, whose process can be believed.
      const RunOnCard trusted = run_reference(test_case);
      if (trusted.activity.state != gpu::ActivityReport::State::recorded || trusted.activity.kernels == 0)
        return not_timed(why_not_recorded(trusted.activity));
      if (submission.activity.state != gpu::ActivityReport::State::recorded) {
        return Timing{.status = TimingStatus::implausible,
                      .doubt = "its time on the GPU was not recorded, as when a program ends with _exit()"};
      }
      own.push_back(submission.times());
      reference.push_back(trusted.times());
    }
    Timing timing = judge_program_timing(own, reference, expectation);
    if (const double seconds = timing.reference_milliseconds / 1000; timing.status == TimingStatus::steady)
      quiet_seconds = quiet_seconds > 0 ? std::min(quiet_seconds, seconds) : seconds;
    return timing;
  }

  static std::string why_not_recorded(const gpu::ActivityReport& report) {
    const std::string_view failure(report.failure.data(),
                                   strnlen(report.failure.data(), report.failure.size()));
    return failure.empty()
               ? "CUPTI has recorded no kernel of the reference"
               : "CUPTI, which times whole programs, does not work here: " + printable_line(failure);
  }

  RunOnCard run_reference(const Case& test_case) const {
    RunOnCard run = run_program(test_case, context_.reference(), context_.confinement);
    require_reference_answer(task_, test_case, run.execution);
    return run;
  }

  // A driver may check the answer with the very library that the task forbids to students.
  RunOnCard run_submission(const Case& test_case) const {
    const bool course_needs_library = std::ranges::any_of(
        build_.course_imports, [](const std::string& symbol) { return !library_of(symbol).empty(); });
    return run_program(test_case, build_,
                       course_needs_library ? context_.confinement : context_.student_confinement);
  }

  RunOnCard run_program(const Case& test_case, const Build& build, const Confinement& confinement) const {
    constexpr unsigned start_up_seconds = 5;
    const ProgramFolder folder(shape_, task_, test_case);
    const Descriptor report_file = make_memory_file(sizeof(gpu::ActivityReport));
    std::vector<std::string> arguments = {"main", build.module};
    if (test_case.timed && !cupti_.empty())
      arguments = {"timed-main", cupti_, std::to_string(report_file.get()), build.module};
    Command command = gpu_driver_command(context_.toolkit, card_.card, arguments, folder.path());
    provide_module(command, build);
    if (test_case.timed) command.shared.push_back(report_file.get());
    command.limits = host_limits(task_.limits);
    command.limits.wall_seconds = command.limits.cpu_seconds = task_.limits.gpu_seconds + start_up_seconds;
    folder.give_input(command);
    const Stopwatch clock;
    RunOnCard run{{.process = run_sandboxed(confinement, std::move(command))}};
    run.wall_seconds = clock.seconds();
    if (!read_exactly(report_file.get(), &run.activity, sizeof run.activity)) run.activity = {};
    folder.take_answer(run.execution);
    return run;
  }

  const ProgramShape& shape_;
  GpuContext& context_;
  const Task& task_;
  CardState& card_;
  const Build& build_;
  fs::path cupti_ = find_cupti(context_.toolkit);
};

}  // namespace

std::unique_ptr<CardSession> open_session(const ProgramShape& shape, GpuContext& context, CardState& card,
                                          const Build& build) {
  return std::make_unique<ProgramSession>(shape, context, card, build);
}

}  // namespace warpgrade
