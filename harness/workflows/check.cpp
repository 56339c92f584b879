#include "workflows/check.hpp"

#include <algorithm>

#include "judge/estimate/card_description.hpp"
#include "judge/scoring/grade.hpp"
#include "system/errors.hpp"
#include "workflows/check_cache.hpp"

namespace warpgrade {
namespace {

CaseEstimate estimate_case(Estimator& estimator, const Case& test_case, const Sources& sources,
                           const Evidence& evidence, const std::string& gpu) {
  const CardDescription card = find_card_description(gpu);
  const auto without = [&](const std::string& obstacle) {
    return CaseEstimate{
        .case_name = test_case.name, .own = {card.name, card.is_validated}, .obstacle = obstacle};
  };
  const auto runs_out = [](const auto& run) { return has_kind(run.second.findings, FindingKind::timeout); };
  if (test_case.withheld) return without("the kit does not hold this case");
  if (std::ranges::any_of(evidence.simulated, runs_out))
    return without("it does not end on the smaller cases");
  try {
    return estimator.estimate(test_case, sources, gpu);
  } catch (const GraderFault& fault) {
    return without(fault.what());
  }
}

// These only inform, so they come after the points and cannot change them.
void add_estimates(Assessor& assessor, const Task& task, const Sources& sources, const std::string& gpu,
                   CheckOutcome& outcome) {
  if (!outcome.evidence.built || has_kind(outcome.evidence.findings, FindingKind::forbidden)) return;
  const std::string card = find_card_description(gpu).name;
  std::vector<CaseEstimate>& estimates = outcome.result.estimates;
  for (const Case& test_case : task.cases) {
    const auto is_same = [&](const CaseEstimate& made) {
      return made.case_name == test_case.name && made.own.gpu == card;
    };
    if (test_case.timed && std::ranges::none_of(estimates, is_same))
      estimates.push_back(estimate_case(assessor.estimator(), test_case, sources, outcome.evidence, gpu));
  }
}

}  // namespace

CheckOutcome check_submission(const Task& task, const Sources& sources, const Machine& machine,
                              const CheckRules& rules) {
  Assessor assessor(task, machine, rules.backend, !rules.estimated_on.empty());
  const CheckCache cache(task, sources, machine.toolkit, rules.backend);
  CheckOutcome outcome{assessor.assess(sources, rules.fresh ? std::nullopt : cache.load(), rules.threads)};
  cache.store(outcome.evidence);
  outcome.result = grade(task, outcome.evidence);
  if (!rules.estimated_on.empty()) add_estimates(assessor, task, sources, rules.estimated_on, outcome);
  outcome.gpu_obstacle = assessor.gpu_obstacle();
  return outcome;
}

}  // namespace warpgrade
