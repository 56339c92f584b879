#include "judge/scoring/redaction.hpp"

#include <set>

#include <fmt/format.h>

namespace warpgrade {

Result without_hidden_details(Result result) {
  std::set<std::string> hidden;
  for (CaseResult& run : result.cases) {
    if (!run.hidden) continue;
    hidden.insert(run.name);
    run = {run.name, run.status, run.hidden, run.backend};
  }
  if (hidden.empty()) return result;
  for (Finding& finding : result.findings) {
    // A count is over all cases, and would tell of a hidden one's size.
    finding.count = 1;
    if (!hidden.contains(finding.case_name)) continue;
    for (Place& place : finding.related) place.note = "this line is involved too";
    finding = {finding.kind,    fmt::format("{} on a hidden case", name_of(finding.kind)),
               finding.hint,    finding.file,
               finding.line,    finding.severity,
               finding.related, finding.case_name};
  }
  for (TimeResult& time : result.times) {
    if (hidden.contains(time.case_name)) time = {.case_name = time.case_name, .ratio = time.ratio};
  }
  return result;
}

}  // namespace warpgrade
