#include "judge/causes/folding.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <tuple>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "judge/causes/remedies.hpp"
#include "judge/causes/search.hpp"

namespace warpgrade {
namespace {

bool touches(const Finding& finding, const Place& line) {
  return line.line > 0 && (is_same_line(place_of(finding), line) ||
                           std::ranges::any_of(finding.related, [&](const Place& place) {
                             return is_same_line(place, line);
                           }));
}

// A race names its other side last. The calls that led to it say nothing about which race it is.
bool meets_race(const Finding& first, const Finding& race) {
  return touches(first, place_of(race)) || (!race.related.empty() && touches(first, race.related.back()));
}

bool is_same_slip(const Finding& first, const Finding& second) {
  if (first.kind != second.kind || first.severity != second.severity || second.line == 0) return false;
  if (first.kind == FindingKind::stream_race) return share_a_line(first, second);
  const bool is_race = is_thread_race(first.kind) || first.kind == FindingKind::warp_sync;
  if (!is_race && first.kind != FindingKind::out_of_bounds) return false;
  if (is_race ? meets_race(first, second) : is_same_line(place_of(first), place_of(second))) return true;
  if (first.kernel.empty() || first.kernel != second.kernel) return false;
  // One guard or barrier serves neighbouring lines, and a thread that lacks its guard strays on several.
  const bool is_next_line = first.file == second.file && std::abs(first.line - second.line) == 1;
  return is_next_line || (!is_race && first.case_name == second.case_name && first.block == second.block &&
                          first.thread == second.thread);
}

// The note has no detail, since the other finding may come from a hidden case.
void absorb(Finding& first, const Finding& other) {
  first.count += other.count;
  std::vector<Place> lines = {place_of(other)};
  if (group_of(other.kind) == FindingGroup::ordering && !other.related.empty())
    lines.push_back(other.related.back());
  for (const Place& line : lines) {
    if (line.line > 0 && !touches(first, line))
      first.related.push_back({line.file, line.line, same_fault_note, line.cell});
  }
}

// A barrier or an atomic that is missing between warps is missing within each warp too, and __syncwarp() is
// then the wrong advice. Some of the racing stores may also happen to agree, which is no comfort.
void drop_warnings_of_races(std::vector<Finding>& findings) {
  std::vector<Finding> races;
  std::ranges::copy_if(findings, std::back_inserter(races), [](const Finding& finding) {
    return is_thread_race(finding.kind) && finding.severity == Severity::error;
  });
  std::erase_if(findings, [&](const Finding& finding) {
    const bool is_lesser = finding.kind == FindingKind::warp_sync ||
                           (is_thread_race(finding.kind) && finding.severity != Severity::error);
    return is_lesser && std::ranges::any_of(races, [&](const Finding& race) {
             return meets_race(race, finding) ||
                    (finding.kind == FindingKind::warp_sync && race.kind == FindingKind::shared_race &&
                     !race.kernel.empty() && race.kernel == finding.kernel);
           });
  });
}

// The first of each output stands for the others, unless a later one of a visible case has a pattern.
std::vector<Finding> fold_wrong_answers(const std::vector<Finding>& findings, const Task& task) {
  std::vector<Finding> folded;
  for (Finding finding : findings) {
    const auto first = std::ranges::find_if(folded, [&](const Finding& seen) {
      return seen.kind == FindingKind::wrong_answer && seen.kind == finding.kind &&
             seen.buffer == finding.buffer && seen.case_name != finding.case_name;
    });
    if (first == folded.end()) {
      folded.push_back(std::move(finding));
      continue;
    }
    const Case* test_case = find_case(task, finding.case_name);
    const auto says_little = [](const Finding& answer) {
      return answer.pattern == AnswerPattern::none || answer.pattern == AnswerPattern::never_written;
    };
    if (says_little(*first) && !says_little(finding) && test_case != nullptr && !test_case->hidden) {
      std::swap(*first, finding);
      std::swap(first->other_cases, finding.other_cases);
    }
    first->count += finding.count;
    if (std::ranges::count(first->other_cases, finding.case_name) == 0)
      first->other_cases.push_back(finding.case_name);
  }
  return folded;
}

// The fix's lines as the student sees them, which in a notebook is by cell.
std::string describe_for_student(Fix fix, Finding finding, const Evidence& evidence) {
  finding.related = std::move(fix.places);
  std::vector<Finding> placed = {std::move(finding)};
  place_in_notebooks(placed, evidence.notebook_cells);
  fix.places = std::move(placed.front().related);
  return describe_fix(fix, placed.front().file);
}

std::string explanation_of(const Finding& finding, const Task& task, const Evidence& evidence) {
  const Cause& cause = *evidence.cause;
  std::size_t judged = 0;
  std::size_t right = 0;
  for (const Case& test_case : task.cases) {
    const auto run = cause.runs.find(test_case.name);
    if (test_case.fallback || run == cause.runs.end()) continue;
    ++judged;
    if (run->second.outcome == Outcome::right) ++right;
  }
  std::string outcome = fmt::format("{} of the {} cases {} right", right, judged, right == 1 ? "is" : "are");
  if (right == judged)
    outcome = judged == 1 ? "the case is right" : fmt::format("all {} cases are right", judged);
  return fmt::format("With {}, {}{}.", describe_for_student(cause.fix, finding, evidence),
                     finding.explains.empty() ? "the race is gone and " : "", outcome);
}

// Takes the cause and all that follows from it out of the findings, and returns them as one.
std::optional<Finding> extract_cause(std::vector<Finding>& findings, const Task& task,
                                     const Evidence& evidence) {
  const Cause& cause = *evidence.cause;
  // By kind alone, since the task may have changed the severity.
  const auto is_fault = [&](const Finding& finding) {
    return finding.kind == cause.fix.fault && cause.runs.contains(finding.case_name);
  };
  const auto is_at_fix = [&](const Finding& finding) {
    return is_fault(finding) &&
           std::ranges::any_of(cause.fix.places, [&](const Place& place) { return touches(finding, place); });
  };
  const auto first = std::ranges::min_element(findings, {}, [&](const Finding& finding) {
    return std::tuple(!is_fault(finding), finding.severity, !is_at_fix(finding));
  });
  if (first == findings.end() || !is_fault(*first)) return std::nullopt;
  Finding lead = std::move(*first);
  findings.erase(first);

  std::vector<Finding> effects;
  std::erase_if(findings, [&](const Finding& finding) {
    if (is_fault(finding)) {
      absorb(lead, finding);
    } else if (!vanishes(finding, cause)) {
      return false;
    } else if (finding.kind != FindingKind::warp_sync) {
      effects.push_back(finding);
      effects.back().hint.clear();
    }
    return true;
  });
  lead.effects = fold_wrong_answers(fold_same_slip(effects), task);
  for (const Case& test_case : task.cases) {
    if (!test_case.fallback && is_explained(evidence, test_case.name))
      lead.explains.push_back(test_case.name);
  }
  lead.explanation = explanation_of(lead, task, evidence);
  // Whatever spoils answers is an error, even of a kind that is otherwise a warning.
  if (!lead.explains.empty()) lead.severity = Severity::error;
  if (const std::string_view hint = hint_for_fix(cause.fix); !hint.empty()) lead.hint = hint;
  return lead;
}

}  // namespace

bool share_a_line(const Finding& first, const Finding& second) {
  return touches(first, place_of(second)) ||
         std::ranges::any_of(second.related, [&](const Place& place) { return touches(first, place); });
}

bool follows_from_stray_access(const Finding& stray, const Finding& other) {
  if (stray.kind != FindingKind::out_of_bounds || stray.kernel.empty()) return false;
  // Both may also name the line of an allocation, which is no sign of one slip: it may lack its cudaMemset.
  if (other.kind == FindingKind::uninitialized_read) return touches(stray, place_of(other));
  return (is_thread_race(other.kind) || other.kind == FindingKind::stream_race) && share_a_line(stray, other);
}

bool vanishes(const Finding& finding, const Cause& cause) {
  const FindingGroup group = group_of(finding.kind);
  const bool is_verdict = group == FindingGroup::build || group == FindingGroup::grader ||
                          (group == FindingGroup::result && finding.kind != FindingKind::wrong_answer);
  const auto run = cause.runs.find(finding.case_name);
  if (is_verdict || run == cause.runs.end()) return false;
  return std::ranges::none_of(run->second.findings, [&](const Finding& left) {
    return left.kind == finding.kind && is_same_line(place_of(left), place_of(finding));
  });
}

std::vector<Finding> fold_same_slip(const std::vector<Finding>& findings) {
  std::vector<Finding> distinct = fold_repeats(findings);
  drop_warnings_of_races(distinct);
  std::vector<Finding> folded;
  for (Finding& finding : distinct) {
    const auto first =
        std::ranges::find_if(folded, [&](const Finding& seen) { return is_same_slip(seen, finding); });
    if (first == folded.end()) {
      folded.push_back(std::move(finding));
    } else {
      absorb(*first, finding);
    }
  }
  return folded;
}

std::vector<Finding> fold_findings(std::vector<Finding> findings, const Task& task,
                                   const Evidence& evidence) {
  // The first of several that are alike is kept, and students see no details of a hidden case.
  std::stable_partition(findings.begin(), findings.end(), [&](const Finding& finding) {
    const Case* test_case = find_case(task, finding.case_name);
    return test_case == nullptr || !test_case->hidden;
  });
  drop_warnings_of_races(findings);
  std::optional<Finding> cause = evidence.cause ? extract_cause(findings, task, evidence) : std::nullopt;
  std::vector<Finding> folded = fold_wrong_answers(fold_same_slip(findings), task);
  if (cause) folded.insert(folded.begin(), std::move(*cause));
  return folded;
}

}  // namespace warpgrade
