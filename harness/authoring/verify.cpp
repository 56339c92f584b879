#include "authoring/verify.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "authoring/advice.hpp"
#include "course/intake/named_files.hpp"
#include "judge/cases/sequential.hpp"
#include "judge/scoring/grade.hpp"
#include "system/errors.hpp"
#include "system/parallel.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct CheckRun {
  SubmissionCheck check;
  std::vector<fs::path> paths;
  const Example* example = nullptr;
  std::optional<Evidence> evidence;  // unless its files cannot be read
};

double lost_points(const Result& result) {
  return result.max - result.score - result.pending;
}

std::string score_text(const Result& result) {
  return fmt::format(
      "{}/{}{}", short_number(result.score), short_number(result.max),
      result.pending > 0 ? fmt::format(", {} not assessed", short_number(result.pending)) : "");
}

// Missing extra credit is noted as a finding, and is no fault.
bool is_flawless(const Result& result) {
  return !result.has_lost_points() && std::ranges::all_of(result.findings, [](const Finding& finding) {
    return finding.severity == Severity::note && group_of(finding.kind) == FindingGroup::result;
  });
}

// An example may declare a finding that is folded under its cause.
bool matches_declared(const Finding& finding, const Example& example) {
  if (std::ranges::any_of(finding.effects,
                          [&](const Finding& effect) { return matches_declared(effect, example); }))
    return true;
  return finding.kind == example.finding &&
         (example.line == 0 || finding.line == example.line ||
          std::ranges::count(finding.related, example.line, &Place::line) > 0);
}

std::string declared_text(const Example& example) {
  return fmt::format("{}{}", example.finding ? name_of(*example.finding) : "ok",
                     example.line > 0 ? fmt::format(" on line {}", example.line) : "");
}

// What the result should have been; empty if it is that.
std::string unmet_expectation(const CheckRun& run, const Result& result, bool is_reference) {
  const Example* example = run.example;
  const bool wants_review = example != nullptr && example->finding == FindingKind::unsupported;
  if (result.status == Status::review && !wants_review) return "the grader cannot judge it";
  if (is_reference) return is_flawless(result) ? "" : "it must lose no points and get no finding";
  if (example == nullptr)
    return result.score + result.bonus == 0 ? "" : "it must earn nothing; give the criteria 'needs'";
  const bool as_declared =
      example->finding
          ? std::ranges::any_of(result.findings,
                                [&](const Finding& found) { return matches_declared(found, *example); })
          : is_flawless(result);
  if (!as_declared) return "it is declared " + declared_text(*example);
  if (example->lost && std::abs(lost_points(result) - *example->lost) > 0.011) {
    return fmt::format("it loses {} points, and is declared to lose {}", short_number(lost_points(result)),
                       short_number(*example->lost));
  }
  return "";
}

// What the task's checker has written for staff on the first case that is not right, such as a traceback.
std::string checker_notes_in(const Evidence& evidence) {
  for (const auto* runs : {&evidence.simulated, &evidence.on_gpu}) {
    for (const auto& [name, run] : *runs) {
      if (run.outcome != Outcome::right && !run.checker_notes.empty())
        return fmt::format("\nOn case '{}' the checker says:\n{}", name, run.checker_notes);
    }
  }
  return "";
}

void record_outcome(const Task& task, CheckRun& run, bool is_reference) {
  const Result result = grade(task, *run.evidence);
  const auto fault = std::ranges::find(result.findings, FindingKind::grader_fault, &Finding::kind);
  if (fault != result.findings.end())
    throw GraderFault(run.check.subject + ": " + fault->message + checker_notes_in(*run.evidence));
  const std::string missed = unmet_expectation(run, result, is_reference);
  SubmissionCheck& check = run.check;
  check.passed = missed.empty();
  check.outcome = score_text(result);
  if (check.passed && run.example != nullptr) check.outcome += "; " + declared_text(*run.example);
  for (const TimeResult& time : result.times) {
    check.outcome +=
        is_reference ? fmt::format("; '{}' takes {:.3f} ms", time.case_name, time.reference_ms)
                     : fmt::format("; {:.2f} times the reference's time on '{}'", time.ratio, time.case_name);
  }
  for (const CaseEstimate& estimate : result.estimates) {
    if (estimate.ratio() == 0) continue;
    check.outcome += is_reference ? fmt::format("; '{}' takes an estimated {} ms", estimate.case_name,
                                                rough_number(estimate.own.ms))
                                  : fmt::format("; an estimated {} times the reference's time on '{}'",
                                                rough_number(estimate.ratio()), estimate.case_name);
  }
  if (check.passed) return;
  check.outcome += "; " + missed + checker_notes_in(*run.evidence);
  if (is_reference || run.example != nullptr) check.findings = result.findings;
}

std::vector<CheckRun> runs_of(const Task& task) {
  std::vector<CheckRun> runs = {{{.subject = "reference", .sources = task.reference}}};
  if (!task.starter_paths.empty()) runs.push_back({{"starter"}, task.starter_paths});
  for (const Example& example : task.examples)
    runs.push_back({{example.path.filename()}, {example.path}, &example});
  return runs;
}

// A broken reference fails every run for the same reason.
void perform_check(const Task& task, Assessor& assessor, unsigned threads, CheckRun& run) {
  const bool is_reference = run.paths.empty();
  try {
    if (!is_reference) run.check.sources = read_submission(task, run.paths).sources;
    run.evidence = assessor.assess(run.check.sources, std::nullopt, threads);
    if (is_reference && run.evidence->built) {
      // Grading needs its answer on these too, as soon as one student misses a rule.
      for (const Case& test_case : task.cases) {
        if (test_case.fallback) assessor.expected_for(test_case);
      }
    }
    record_outcome(task, run, is_reference);
  } catch (const InputError& error) {
    run.check.outcome = error.what();
    run.evidence.reset();
  }
}

// How it does on one case, if that is worth saying. Throws InputError if it is wrong. The reference's answer
// to a timed case needs a GPU, so that back end compares it.
std::string run_sequential(const Task& task, const Case& test_case, Assessor& assessor) {
  const Machine& machine = assessor.machine();
  std::optional<std::string_view> expected;
  if (!test_case.timed) expected = assessor.expected_for(test_case).answer;
  const double milliseconds =
      sequential_milliseconds(task, test_case, machine.confinement, machine.toolkit, expected);
  if (milliseconds == 0) {
    throw InputError(fmt::format("it takes over {} s on case '{}', so no speed-up would be shown",
                                 most_sequential_seconds, test_case.name));
  }
  return test_case.timed ? fmt::format("; '{}' takes {:.2f} ms", test_case.name, milliseconds) : "";
}

SubmissionCheck check_sequential(const Task& task, Assessor& assessor) {
  try {
    std::string outcome = "it agrees with the reference on the simulated cases";
    for (const bool timed : {false, true}) {
      for (const Case& test_case : task.cases) {
        if (test_case.timed == timed) outcome += run_sequential(task, test_case, assessor);
      }
    }
    return {"sequential", true, outcome};
  } catch (const InputError& error) {
    return {"sequential", false, error.what()};
  }
}

std::vector<std::string> warnings_for(const Task& task, Assessor& assessor,
                                      const std::vector<CheckRun>& runs) {
  std::vector<std::string> warnings = advise_on_spec(task);
  const auto add = [&](const std::vector<std::string>& more) {
    warnings.insert(warnings.end(), more.begin(), more.end());
  };
  for (const Case& test_case : task.cases) {
    if (test_case.timed) continue;
    const SimulatorBackend::Expected& expected = assessor.expected_for(test_case);
    if (!expected.answer) continue;
    if (!test_case.fallback) add(advise_on_tolerances(task, test_case, *expected.answer));
    add(advise_on_budget(task, test_case, expected.counters));
  }
  add(advise_on_thresholds(task, *runs.front().evidence));
  add(advise_on_estimates(task, "the reference", *runs.front().evidence));
  for (const CheckRun& run : runs) {
    if (!run.evidence || run.paths.empty()) continue;
    if (run.example != nullptr && !run.example->finding)
      add(advise_on_estimates(task, run.check.subject, *run.evidence));
    if (run.example != nullptr) add(advise_on_example(task, run.check.subject, *run.evidence));
    if (run.example == nullptr && !run.evidence->built)
      warnings.push_back("the starter does not build" + list_findings(run.evidence->findings));
  }
  return warnings;
}

}  // namespace

bool Verification::passed() const {
  return std::ranges::all_of(checks, &SubmissionCheck::passed);
}

Verification verify_task(const Task& task, Assessor& assessor, unsigned threads) {
  if (task.kit) throw InputError("a kit has no reference; verify the task that it was made from");
  std::vector<CheckRun> runs = runs_of(task);
  perform_check(task, assessor, threads, runs.front());
  if (!runs.front().evidence || !runs.front().evidence->built) return {{runs.front().check}};
  // The reference is done, so its slot checks the sequential version.
  std::optional<SubmissionCheck> sequential;
  run_in_parallel(runs.size(), threads, [&](std::size_t index) {
    if (index > 0) perform_check(task, assessor, 1, runs[index]);
    if (index == 0 && !task.sequential.empty()) sequential = check_sequential(task, assessor);
  });
  Verification verification{.warnings = warnings_for(task, assessor, runs)};
  for (CheckRun& run : runs) verification.checks.push_back(std::move(run.check));
  if (sequential) verification.checks.push_back(*sequential);
  return verification;
}

}  // namespace warpgrade
