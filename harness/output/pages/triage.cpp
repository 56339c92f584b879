#include "output/pages/triage.hpp"

#include <algorithm>
#include <set>

#include "output/terminal/wording.hpp"

namespace warpgrade {

std::vector<std::size_t> causes_in(const Result& result) {
  std::vector<std::size_t> causes;
  std::set<FindingKind> kinds;
  for (std::size_t index = 0; index < result.findings.size(); ++index) {
    const Finding& finding = result.findings[index];
    if (finding.severity != Severity::note && group_of(finding.kind) != FindingGroup::grader &&
        kinds.insert(finding.kind).second)
      causes.push_back(index);
  }
  return causes;
}

std::string cause_of_zero(const Mark& mark) {
  if (mark.standing == Standing::missing) return "handed in nothing";
  const auto last = std::find_if(mark.steps.rbegin(), mark.steps.rend(), [](const MarkStep& step) {
    return step.points < 0 || step.kind == StepKind::score_set || step.kind == StepKind::settlement;
  });
  if (last != mark.steps.rend()) {
    if (last->kind == StepKind::lateness) return "too late";
    const bool is_set = last->kind == StepKind::score_set || last->kind == StepKind::settlement;
    return is_set ? "set by staff" : "deducted by staff";
  }
  if (mark.standing == Standing::review) return "awaits review";
  for (const FindingKind fatal : {FindingKind::forbidden, FindingKind::not_on_device}) {
    if (has_kind(mark.result.findings, fatal)) return std::string(name_of(fatal));
  }
  const std::vector<std::size_t> causes = causes_in(mark.result);
  if (!causes.empty()) return std::string(name_of(mark.result.findings[causes.front()].kind));
  return mark.result.pending > 0 ? "not assessed yet" : "set by staff";
}

std::vector<std::string> follow_up_reasons(const Mark& mark, const TaskPolicy& policy) {
  if (!mark.has_score()) return {};
  std::vector<std::string> reasons = second_look_reasons(mark, policy);
  if (mark.standing == Standing::review)
    reasons.insert(reasons.begin(), "awaits review: " + review_text(mark));
  return reasons;
}

}  // namespace warpgrade
