#include "workflows/check.hpp"

#include "judge/scoring/grade.hpp"
#include "workflows/check_cache.hpp"

namespace warpgrade {

CheckOutcome check_submission(const Task& task, const Sources& sources, const Machine& machine,
                              const CheckRules& rules) {
  Assessor assessor(task, machine, rules.backend);
  const CheckCache cache(task, sources, machine.toolkit, rules.backend);
  CheckOutcome outcome{assessor.assess(sources, rules.fresh ? std::nullopt : cache.load(), rules.threads)};
  cache.store(outcome.evidence);
  outcome.result = grade(task, outcome.evidence);
  outcome.gpu_obstacle = assessor.gpu_obstacle();
  return outcome;
}

}  // namespace warpgrade
