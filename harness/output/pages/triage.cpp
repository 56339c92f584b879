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
  if (mark.is_set_by_hand) return "set by staff";
  // Backwards through the sum: staff's additions follow the late penalty, which follows their other changes.
  if (mark.by_staff < 0) return "deducted by staff";
  if (mark.late_penalty > 0) return "too late";
  if (std::ranges::any_of(mark.steps, [](const MarkStep& step) { return step.points < 0; }))
    return "deducted by staff";
  if (mark.standing == Standing::review) return "awaits review";
  for (const FindingKind fatal : {FindingKind::forbidden, FindingKind::not_on_device}) {
    if (has_kind(mark.result.findings, fatal)) return std::string(name_of(fatal));
  }
  const std::vector<std::size_t> causes = causes_in(mark.result);
  if (!causes.empty()) return std::string(name_of(mark.result.findings[causes.front()].kind));
  return mark.result.pending > 0 ? "not assessed yet" : "set by staff";
}

std::vector<std::string> follow_up_reasons(const Mark& mark) {
  std::vector<std::string> reasons;
  if (mark.standing == Standing::review) reasons.push_back(review_text(mark));
  return reasons;
}

}  // namespace warpgrade
