#include "judge/answers/answer_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/answers/checker.hpp"
#include "judge/program_shape/program_answer.hpp"
#include "system/errors.hpp"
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

Comparison AnswerCheck::compare(const Case& test_case, std::string_view expected, std::string_view actual,
                                unsigned variant) const {
  if (task_.checker_name.empty()) return compare_answers(task_, test_case, expected, actual);
  CheckerVerdict verdict = run_checker(confinement_, task_, test_case, expected, actual, variant);
  Comparison comparison{.checker_notes = std::move(verdict.notes)};
  if (!verdict.finding) return comparison;
  // A checker does not say how far off an answer is, and the test for not-on-device asks.
  comparison.differing =
      std::max<std::uint64_t>(1, compare_answers(task_, test_case, expected, actual).differing);
  comparison.findings = {std::move(*verdict.finding)};
  return comparison;
}

void AnswerCheck::require_usable(const Case& test_case, std::string_view answer,
                                 const std::function<Execution()>& run_again) const {
  const auto* program = std::get_if<ProgramShape>(&task_.shape->form);
  if (program == nullptr) return;
  require_complete_answer(*program, task_, test_case, answer);
  if (!task_.checker_name.empty() || (program->expected_line && program->outputs.empty())) return;
  const Execution again = run_again();
  require_reference_answer(task_, test_case, again);
  const std::string changed = first_changed_line(*program, answer, *again.answer);
  if (compare(test_case, answer, *again.answer).differing == 0) return;
  throw InputError(fmt::format(
      "the reference of task '{}' gives another answer each time that it runs on case '{}', so no submission "
      "could match it{}\nList the lines that hold a time or a random value under 'program.ignore'.",
      task_.name, test_case.name, changed.empty() ? "" : fmt::format("; this line changes: {}", changed)));
}

CaseRun AnswerCheck::judge(const Case& test_case, const Execution& execution,
                           std::string_view expected) const {
  CaseRun run{.findings = execution.findings};
  run.printed = printed_by(task_, execution.process);
  if (!has_grader_fault(run.findings)) {
    Comparison comparison;
    if (execution.answer) comparison = compare(test_case, expected, *execution.answer, execution.variant);
    const bool is_judged = !has_grader_fault(comparison.findings);
    const bool has_cause = std::ranges::count(run.findings, Severity::error, &Finding::severity) > 0;
    for (Finding& finding : comparison.findings) {
      if (!is_judged) break;
      if (has_kind(run.findings, FindingKind::warp_sync))
        finding.hint =
            "The warp-sync warning is the likely cause: without __syncwarp() the compiler may keep stale "
            "values in registers.";
      if (has_cause) finding.hint = "Fix the other errors first: they are the likely cause.";
    }
    run.completed = execution.answer && !execution.failed;
    run.findings.insert(run.findings.end(), comparison.findings.begin(), comparison.findings.end());
    run.mismatches = std::move(comparison.mismatches);
    run.checker_notes = std::move(comparison.checker_notes);
    if (is_judged) run.outcome = run.completed && comparison.differing == 0 ? Outcome::right : Outcome::wrong;
  }
  for (Finding& finding : run.findings) finding.case_name = test_case.name;
  return run;
}

CaseRun AnswerCheck::judge_failure(const Case& test_case, std::vector<Finding> findings) const {
  return judge(test_case, {.findings = std::move(findings)}, "");
}

}  // namespace warpgrade
