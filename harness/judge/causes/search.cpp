#include "judge/causes/search.hpp"

#include <algorithm>
#include <tuple>

#include "judge/causes/remedies.hpp"

namespace warpgrade {
namespace {

struct JudgedCase {
  const Case* test_case;
  const CaseRun* run;

  bool is_right() const { return run->outcome == Outcome::right; }
};

std::vector<JudgedCase> judged_cases(const Task& task, const Evidence& evidence) {
  std::vector<JudgedCase> cases;
  for (const Case& test_case : task.cases) {
    const auto run = evidence.simulated.find(test_case.name);
    if (!test_case.fallback && run != evidence.simulated.end() && run->second.outcome != Outcome::unjudged)
      cases.push_back({&test_case, &run->second});
  }
  return cases;
}

bool shows_target(const Fix& fix, const CaseRun& run) {
  return std::ranges::any_of(run.findings,
                             [&](const Finding& finding) { return is_target_of(fix, finding); });
}

// __syncwarp() after a step leaves a warning about the read and the write within that step, so that fix is
// only required to leave no race between warps.
bool leaves_fault(const Fix& fix, const CaseRun& forgiven) {
  if (fix.kind != FixKind::add_warp_barriers) return shows_target(fix, forgiven);
  return std::ranges::any_of(forgiven.findings, [](const Finding& finding) {
    return is_thread_race(finding.kind) && finding.severity == Severity::error;
  });
}

// A right answer beside the fault itself is luck. A timeout is costly, and would most likely come again.
bool rules_out(const Fix& fix, const CaseRun& forgiven) {
  return leaves_fault(fix, forgiven) || has_kind(forgiven.findings, FindingKind::timeout) ||
         forgiven.outcome == Outcome::unjudged;
}

// Stops as soon as the fix is ruled out or leaves more than `most_wrong` cases wrong.
std::optional<Cause> try_fix(const Fix& fix, std::vector<JudgedCase> cases, std::size_t most_wrong,
                             const CauseExperiments& experiments) {
  // Most fixes fail on the first case that shows the fault, so the cheapest of those comes first.
  std::ranges::stable_sort(cases, {}, [&](const JudgedCase& judged) {
    return std::tuple(judged.is_right(), !shows_target(fix, *judged.run),
                      judged.run->profile.totals[Counter::instructions]);
  });
  Cause cause{fix};
  std::size_t wrong = 0;
  for (const JudgedCase& judged : cases) {
    CaseRun forgiven = experiments.run(fix, *judged.test_case);
    if (rules_out(fix, forgiven)) return std::nullopt;
    if (forgiven.outcome != Outcome::right && (judged.is_right() || ++wrong > most_wrong))
      return std::nullopt;
    cause.runs[judged.test_case->name] = std::move(forgiven);
  }
  return cause;
}

// The simulator's order can hide a race's effect, and the student still wants to know where the barrier goes.
std::optional<Cause> find_fix_of_race(const std::vector<JudgedCase>& cases,
                                      const std::vector<Finding>& findings,
                                      const CauseExperiments& experiments) {
  for (const Fix& fix : propose_fixes(findings)) {
    if (!is_thread_race(fix.fault)) continue;
    std::optional<Cause> cause = try_fix(fix, cases, 0, experiments);
    // With no wrong answer to test it on, a fix that leaves another error may only be hiding that one's
    // effect.
    const auto has_error = [](const auto& entry) {
      return std::ranges::count(entry.second.findings, Severity::error, &Finding::severity) > 0;
    };
    if (cause && std::ranges::none_of(cause->runs, has_error)) return cause;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> find_cause(const Task& task, const Evidence& evidence,
                                const CauseExperiments& experiments) {
  const std::vector<JudgedCase> cases = judged_cases(task, evidence);
  std::vector<Finding> findings;
  std::size_t wrong = 0;
  for (const JudgedCase& judged : cases) {
    findings.insert(findings.end(), judged.run->findings.begin(), judged.run->findings.end());
    if (!judged.is_right()) ++wrong;
  }
  // What a clock has decided would not come out the same again, and takes as long each time.
  if (std::ranges::any_of(findings, &Finding::by_wall_clock)) return std::nullopt;

  if (wrong == 0) return find_fix_of_race(cases, findings, experiments);
  std::optional<Cause> best;
  for (const Fix& fix : propose_fixes(findings)) {
    if (wrong == 0) break;
    std::optional<Cause> cause = try_fix(fix, cases, std::min(wrong - 1, cases.size() / 2), experiments);
    if (!cause || !experiments.is_real_work(*cause)) continue;
    wrong = static_cast<std::size_t>(std::ranges::count_if(
        cause->runs, [](const auto& entry) { return entry.second.outcome != Outcome::right; }));
    best = std::move(cause);
  }
  return best;
}

bool is_explained(const Evidence& evidence, const std::string& case_name) {
  const auto has_outcome = [&](const std::map<std::string, CaseRun>& runs, Outcome outcome) {
    const auto run = runs.find(case_name);
    return run != runs.end() && run->second.outcome == outcome;
  };
  return evidence.cause && has_outcome(evidence.simulated, Outcome::wrong) &&
         has_outcome(evidence.cause->runs, Outcome::right) &&
         !has_kind(evidence.simulated.at(case_name).findings, FindingKind::not_on_device);
}

}  // namespace warpgrade
