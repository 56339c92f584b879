// Runs a whole program on a card.
#include "judge/backends/gpu/card_session.hpp"
#include "judge/program_shape/input.hpp"

namespace warpgrade {
namespace {

class ProgramSession : public CardSession {
 public:
  ProgramSession(GpuContext& context, CardState& card, const Build& build)
      : context_(context), task_(context.task), card_(card), build_(build) {}

  CaseRun run(const Case& test_case) override {
    const std::string_view expected = expected_for(test_case);
    return context_.check.judge(test_case, run_program(test_case, build_, context_.student_confinement),
                                expected);
  }

 private:
  std::string_view expected_for(const Case& test_case) {
    GpuCaseData& data = context_.cases.at(test_case.name);
    const std::scoped_lock lock(data.mutex);
    if (data.expected) return data.expected->text();
    const Execution execution = run_program(test_case, context_.reference(), context_.confinement);
    require_reference_answer(task_, test_case, execution);
    return data.keep_expected(*execution.answer);
  }

  Execution run_program(const Case& test_case, const Build& build, const Confinement& confinement) const {
    constexpr unsigned start_up_seconds = 5;
    const TempFolder scratch;
    Command command =
        gpu_driver_command(context_.toolkit, card_.card, {"main", build.module}, scratch.path());
    command.readable.push_back(build.module);
    command.limits = host_limits(task_.limits);
    command.limits.wall_seconds = command.limits.cpu_seconds = task_.limits.gpu_seconds + start_up_seconds;
    const Descriptor input = give_input(expand_input(task_, test_case), command);
    Execution execution{.process = run_sandboxed(confinement, std::move(command))};
    if (execution.process.succeeded()) execution.answer = execution.process.standard_output;
    if (!execution.answer) execution.findings.push_back(explain_ending(execution.process, false));
    return execution;
  }

  GpuContext& context_;
  const Task& task_;
  CardState& card_;
  const Build& build_;
};

}  // namespace

std::unique_ptr<CardSession> open_session(const ProgramShape& /*shape*/, GpuContext& context, CardState& card,
                                          const Build& build) {
  return std::make_unique<ProgramSession>(context, card, build);
}

}  // namespace warpgrade
