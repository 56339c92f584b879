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

struct Trial {
  Proof proof;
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

bool shows(const Finding& finding, const Example& example) {
  return finding.kind == example.finding &&
         (example.line == 0 || finding.line == example.line ||
          std::ranges::count(finding.related, example.line, &Place::line) > 0);
}

std::string declared_text(const Example& example) {
  return fmt::format("{}{}", example.finding ? name_of(*example.finding) : "ok",
                     example.line > 0 ? fmt::format(" on line {}", example.line) : "");
}

// What the result should have been; empty if it is that.
std::string shortfall(const Trial& trial, const Result& result, bool is_reference) {
  const Example* example = trial.example;
  const bool wants_review = example != nullptr && example->finding == FindingKind::unsupported;
  if (result.status == Status::review && !wants_review) return "the grader cannot judge it";
  if (is_reference) return is_flawless(result) ? "" : "it must lose no points and get no finding";
  if (example == nullptr)
    return result.score + result.bonus == 0 ? "" : "it must earn nothing; give the criteria 'needs'";
  const bool as_declared =
      example->finding
          ? std::ranges::any_of(result.findings, [&](const Finding& found) { return shows(found, *example); })
          : is_flawless(result);
  if (!as_declared) return "it is declared " + declared_text(*example);
  if (example->lost && std::abs(lost_points(result) - *example->lost) > 0.011) {
    return fmt::format("it loses {} points, and is declared to lose {}", short_number(lost_points(result)),
                       short_number(*example->lost));
  }
  return "";
}

void conclude(const Task& task, Trial& trial, bool is_reference) {
  const Result result = grade(task, *trial.evidence);
  const auto fault = std::ranges::find(result.findings, FindingKind::grader_fault, &Finding::kind);
  if (fault != result.findings.end()) throw GraderFault(trial.proof.subject + ": " + fault->message);
  const std::string missed = shortfall(trial, result, is_reference);
  Proof& proof = trial.proof;
  proof.holds = missed.empty();
  proof.outcome = score_text(result);
  if (proof.holds && trial.example != nullptr) proof.outcome += "; " + declared_text(*trial.example);
  for (const TimeResult& time : result.times) {
    proof.outcome +=
        is_reference ? fmt::format("; '{}' takes {:.3f} ms", time.case_name, time.reference_ms)
                     : fmt::format("; {:.2f} times the reference's time on '{}'", time.ratio, time.case_name);
  }
  if (proof.holds) return;
  proof.outcome += "; " + missed;
  if (is_reference || trial.example != nullptr) proof.findings = result.findings;
}

std::vector<Trial> trials_of(const Task& task) {
  std::vector<Trial> trials = {{{.subject = "reference", .sources = task.reference}}};
  if (!task.starter_paths.empty()) trials.push_back({{"starter"}, task.starter_paths});
  for (const Example& example : task.examples)
    trials.push_back({{example.path.filename()}, {example.path}, &example});
  return trials;
}

// A broken reference fails every trial for the same reason.
void run_trial(const Task& task, Assessor& assessor, unsigned threads, Trial& trial) {
  const bool is_reference = trial.paths.empty();
  try {
    if (!is_reference) trial.proof.sources = read_named_files(trial.paths, IncludeReach::own_folder).sources;
    trial.evidence = assessor.assess(trial.proof.sources, std::nullopt, threads);
    if (is_reference && trial.evidence->built) {
      // Grading needs its answer on these too, as soon as one student misses a rule.
      for (const Case& test_case : task.cases) {
        if (test_case.fallback) assessor.expected_for(test_case);
      }
    }
    conclude(task, trial, is_reference);
  } catch (const InputError& error) {
    trial.proof.outcome = error.what();
    trial.evidence.reset();
  }
}

// How it does on one case, if that is worth saying. Throws InputError if it is wrong. The reference's answer
// to a timed case needs a GPU, so that back end compares it.
std::string try_sequential(const Task& task, const Case& test_case, Assessor& assessor) {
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

Proof prove_sequential(const Task& task, Assessor& assessor) {
  try {
    std::string outcome = "it agrees with the reference on the simulated cases";
    for (const bool timed : {false, true}) {
      for (const Case& test_case : task.cases) {
        if (test_case.timed == timed) outcome += try_sequential(task, test_case, assessor);
      }
    }
    return {"sequential", true, outcome};
  } catch (const InputError& error) {
    return {"sequential", false, error.what()};
  }
}

std::vector<std::string> warnings_for(const Task& task, Assessor& assessor,
                                      const std::vector<Trial>& trials) {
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
  add(advise_on_thresholds(task, *trials.front().evidence));
  for (const Trial& trial : trials) {
    if (!trial.evidence || trial.paths.empty()) continue;
    if (trial.example != nullptr) add(advise_on_example(task, trial.proof.subject, *trial.evidence));
    if (trial.example == nullptr && !trial.evidence->built)
      warnings.push_back("the starter does not build" + list_findings(trial.evidence->findings));
  }
  return warnings;
}

}  // namespace

bool Verification::holds() const {
  return std::ranges::all_of(proofs, &Proof::holds);
}

Verification verify_task(const Task& task, Assessor& assessor, unsigned threads) {
  if (task.kit) throw InputError("a kit has no reference; verify the task that it was made from");
  std::vector<Trial> trials = trials_of(task);
  run_trial(task, assessor, threads, trials.front());
  if (!trials.front().evidence || !trials.front().evidence->built) return {{trials.front().proof}};
  // The reference has had its turn, and the sequential version takes its place.
  std::optional<Proof> sequential;
  run_in_parallel(trials.size(), threads, [&](std::size_t index) {
    if (index > 0) run_trial(task, assessor, 1, trials[index]);
    if (index == 0 && !task.sequential.empty()) sequential = prove_sequential(task, assessor);
  });
  Verification verification{.warnings = warnings_for(task, assessor, trials)};
  for (Trial& trial : trials) verification.proofs.push_back(std::move(trial.proof));
  if (sequential) verification.proofs.push_back(*sequential);
  return verification;
}

}  // namespace warpgrade
