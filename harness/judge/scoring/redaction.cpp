#include "judge/scoring/redaction.hpp"

#include <set>

#include <fmt/format.h>

#include "judge/causes/folding.hpp"

namespace warpgrade {
namespace {

// What is shown is copied, so that a field that is added later stays hidden.
void redact(Finding& finding, const std::set<std::string>& hidden) {
  // A count is over all cases, and would tell of a hidden one's size.
  finding.count = 1;
  if (!hidden.contains(finding.case_name)) return;
  for (Place& place : finding.related) {
    if (place.note != same_fault_note) place.note = "this line is involved too";
  }
  finding = {.kind = finding.kind,
             .message = fmt::format("{} on a hidden case", name_of(finding.kind)),
             .hint = finding.hint,
             .file = finding.file,
             .line = finding.line,
             .severity = finding.severity,
             .related = finding.related,
             .case_name = finding.case_name,
             .cell = finding.cell,
             .explains = finding.explains,
             .explanation = finding.explanation,
             .effects = finding.effects,
             .other_cases = finding.other_cases};
}

}  // namespace

Result without_hidden_details(Result result) {
  std::set<std::string> hidden;
  for (CaseResult& run : result.cases) {
    if (!run.hidden) continue;
    hidden.insert(run.name);
    run = {run.name, run.status, run.hidden, run.backend};
  }
  if (hidden.empty()) return result;
  for (Finding& finding : result.findings) {
    for (Finding& effect : finding.effects) redact(effect, hidden);
    redact(finding, hidden);
  }
  for (TimeResult& time : result.times) {
    if (hidden.contains(time.case_name)) time = {.case_name = time.case_name, .ratio = time.ratio};
  }
  std::erase_if(result.estimates,
                [&](const CaseEstimate& estimate) { return hidden.contains(estimate.case_name); });
  return result;
}

}  // namespace warpgrade
