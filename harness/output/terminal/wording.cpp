#include "output/terminal/wording.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "judge/scoring/redaction.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

std::string score_text(const Mark& mark) {
  const Result& result = mark.result;
  if (!mark.has_score()) return "-";
  return fmt::format("{}/{}{}", short_number(result.score), short_number(result.max),
                     result.bonus > 0 ? " +" + short_number(result.bonus) : "");
}

std::string signed_points(double points) {
  return (points > 0 ? "+" : "") + short_number(points);
}

std::vector<std::string> kinds_found(const Result& result) {
  std::vector<std::string> kinds;
  for (const Finding& finding : result.findings) {
    if (finding.severity != Severity::note && std::ranges::count(kinds, name_of(finding.kind)) == 0)
      kinds.emplace_back(name_of(finding.kind));
  }
  return kinds;
}

std::string lateness_text(const Mark& mark) {
  if (mark.late_days_spent > 0) {
    return fmt::format(
        "{} late, {} covered by late days", count_of(mark.lateness.days, "day"),
        mark.late_days_spent == mark.lateness.days ? "all" : std::to_string(mark.late_days_spent));
  }
  if (mark.lateness.days > 0) return count_of(mark.lateness.days, "day") + " late";
  if (mark.lateness.by > Seconds())
    return fmt::format("{} late, which is not counted", to_text(mark.lateness.by));
  return mark.arrival.marked_late && !mark.arrival.time ? "marked late" : "";
}

std::string local_time(const Moment& moment, const TaskPolicy& policy) {
  if (!moment.offset || policy.time_zone.empty()) return to_text(moment);
  return to_text(
      Moment{clock_at(moment.clock - *moment.offset, policy.time_zone), std::nullopt, moment.precision});
}

std::vector<std::pair<std::string, std::string>> facts_of(const Mark& mark, const TaskPolicy& policy) {
  const std::string zone = policy.time_zone.empty() ? "" : " " + policy.time_zone;
  std::vector<std::pair<std::string, std::string>> facts = {
      {"Handed in", mark.arrival.time ? local_time(*mark.arrival.time, policy) + zone : ""},
      {"Deadline", mark.deadline ? local_time(*mark.deadline, policy) + zone +
                                       (mark.deadline == policy.deadline ? "" : " (extended)")
                                 : ""},
      {"Lateness", lateness_text(mark)},
      {"Late days", mark.late_days_left
                        ? fmt::format("{} used here, {} left", mark.late_days_spent, *mark.late_days_left)
                        : ""},
      {"Attempt", mark.attempt > 1 ? std::to_string(mark.attempt) : ""},
      {"Withdrawn",
       mark.withdrawn_attempts.empty()
           ? ""
           : fmt::format("attempt {}, by staff", fmt::join(mark.withdrawn_attempts, " and attempt "))}};
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

std::vector<std::string> feedback_lines(const Mark& mark, bool reveal) {
  constexpr std::size_t most_findings = 5;
  if (!mark.has_score()) {
    std::vector<std::string> lines = {mark.standing == Standing::excused ? "Excused."
                                                                         : "Nothing was handed in."};
    lines.insert(lines.end(), mark.comments.begin(), mark.comments.end());
    return lines;
  }
  const Result result = reveal ? mark.result : without_hidden_details(mark.result);
  std::vector<std::string> lines = {fmt::format("Points: {}", score_text(mark))};
  lines.insert(lines.end(), mark.comments.begin(), mark.comments.end());
  for (const CriterionResult& criterion : result.criteria) {
    if (criterion.bonus || criterion.status == Verdict::passed) continue;
    lines.push_back(fmt::format("{} {}/{}: {}{}", criterion.id, short_number(criterion.points),
                                short_number(criterion.max), criterion.pending > 0 ? "not assessed; " : "",
                                criterion.reason));
  }
  for (const MarkStep& step : mark.steps) {
    if (&step != &mark.steps.front() || mark.attempt == 0)
      lines.push_back(fmt::format("{} ({})", step_text(step), signed_points(step.points)));
  }
  if (mark.late_days_spent > 0) lines.push_back(lateness_text(mark));
  std::size_t shown = 0;
  for (const Finding& finding : result.findings) {
    if (finding.severity == Severity::note || ++shown > most_findings) continue;
    lines.push_back(fmt::format("{}{}{}", finding.line > 0 ? position_text(place_of(finding)) + ": " : "",
                                line_of(finding.message, 1),
                                finding.hint.empty() ? "" : fmt::format(". {}", trim(finding.hint))));
  }
  if (shown > most_findings) lines.push_back(fmt::format("and {} more", shown - most_findings));
  if (!mark.arrival.problem.empty() && !mark.is_set_by_hand && result.criteria.empty())
    lines.emplace_back("The files could not be graded as they were handed in.");
  for (std::string& line : lines) line = printable(line);
  return lines;
}

std::string FileNames::name_for(const std::string& owner) {
  constexpr std::size_t longest = 80;
  std::string stem;
  for (const std::string& word : folded_words(owner)) {
    if (stem.size() + word.size() < longest) stem += (stem.empty() ? "" : "-") + word;
  }
  if (stem.empty()) stem = "student";
  std::string name = stem;
  for (unsigned copy = 2; !taken_.insert(name).second; ++copy) name = fmt::format("{}_{}", stem, copy);
  return name;
}

}  // namespace warpgrade
