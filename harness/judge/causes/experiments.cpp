#include "judge/causes/experiments.hpp"

#include "judge/causes/warp_barriers.hpp"

namespace warpgrade {

CauseExperiments experiments_on(const AnswerSourceContext& context,
                                std::function<Build(const Sources&)> rebuild) {
  const auto build_with = [context, rebuild = std::move(rebuild)](const Fix& fix) {
    Build fixed = fix.kind == FixKind::add_warp_barriers
                      ? rebuild(with_warp_barriers(context.submission.sources, fix.places))
                      : context.submission.build;
    fixed.fix = fix;
    return fixed;
  };
  const auto run = [context, build_with](const Fix& fix, const Case& test_case) {
    const Build fixed = build_with(fix);
    if (!fixed.succeeded) return CaseRun{};
    return context.simulator.run(test_case, {fixed, context.submission.sources, context.submission.threads});
  };
  // The forgiven runs must pass the same test of where the answer comes from as a right submission's.
  const auto is_real_work = [context, build_with](const Cause& cause) {
    if (context.backend.task.device_case.empty()) return true;
    const Build fixed = build_with(cause.fix);
    Evidence forgiven{.built = true, .simulated = cause.runs};
    const unsigned computed_on_host = judge_answer_source(
        {context.backend, context.simulator, {fixed, context.submission.sources, context.submission.threads}},
        forgiven);
    return computed_on_host == 0 && forgiven.answer_source == AnswerSource::device;
  };
  return {run, is_real_work};
}

}  // namespace warpgrade
