#include "judge/answers/answer_check.hpp"

#include <algorithm>

#include "system/text/encoding.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

std::string output_to_show(const EntryShape& /*shape*/, std::string standard_output) {
  return standard_output;
}

std::string printed_by(const Task& task, const ProcessResult& process) {
  constexpr std::size_t most_printed = 2000;
  const std::string output = visit_shape(task, [&](const auto& shape) {
    return output_to_show(shape, process.standard_output.substr(0, most_printed));
  });
  return printable(output + process.standard_error.substr(0, most_printed));
}

}  // namespace

Comparison compare_answers(const Task& task, const Case& test_case, std::string_view expected,
                           std::string_view actual) {
  return visit_shape(
      task, [&](const auto& shape) { return compare_answers(shape, task, test_case, expected, actual); });
}

Comparison AnswerCheck::compare(const Case& test_case, std::string_view expected,
                                std::string_view actual) const {
  return compare_answers(task_, test_case, expected, actual);
}

CaseRun AnswerCheck::judge(const Case& test_case, const Execution& execution,
                           std::string_view expected) const {
  CaseRun run{.findings = execution.findings};
  run.printed = printed_by(task_, execution.process);
  if (!has_grader_fault(run.findings)) {
    Comparison comparison;
    if (execution.answer) comparison = compare(test_case, expected, *execution.answer);
    const bool has_cause = std::ranges::count(run.findings, Severity::error, &Finding::severity) > 0;
    for (Finding& finding : comparison.findings) {
      if (has_kind(run.findings, FindingKind::warp_sync))
        finding.hint =
            "The warp-sync warning is the likely cause: without __syncwarp() the compiler may keep stale "
            "values in registers.";
      if (has_cause) finding.hint = "Fix the other errors first: they are the likely cause.";
    }
    run.completed = execution.answer && !execution.failed;
    run.findings.insert(run.findings.end(), comparison.findings.begin(), comparison.findings.end());
    run.mismatches = std::move(comparison.mismatches);
    run.outcome = run.completed && comparison.differing == 0 ? Outcome::right : Outcome::wrong;
  }
  for (Finding& finding : run.findings) finding.case_name = test_case.name;
  return run;
}

CaseRun AnswerCheck::judge_failure(const Case& test_case, std::vector<Finding> findings) const {
  return judge(test_case, {.findings = std::move(findings)}, "");
}

}  // namespace warpgrade
