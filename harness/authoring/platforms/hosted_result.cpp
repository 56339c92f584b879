#include "authoring/platforms/hosted_result.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "judge/scoring/redaction.hpp"
#include "output/terminal/results.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

const Criterion& criterion_with_id(const Task& task, const std::string& id) {
  return *std::ranges::find(task.rubric, id, &Criterion::id);
}

double assessable_share(const Task& task, const Criterion& criterion) {
  // A name is a case's or, among the needs, an earlier criterion's.
  const auto is_out_of_reach = [&](const std::string& name) {
    const Case* named = find_case(task, name);
    return named != nullptr ? named->timed || named->withheld
                            : assessable_share(task, criterion_with_id(task, name)) < 1;
  };
  if (const auto* speed = std::get_if<SpeedTest>(&criterion.test)) {
    // For an estimate, the simulated cases stand in for a timed one among the needs.
    const auto is_missing = [&](const std::string& need) {
      const Case* named = find_case(task, need);
      if (named == nullptr || !named->timed) return is_out_of_reach(need);
      return std::ranges::any_of(task.cases,
                                 [](const Case& c) { return c.withheld && !c.timed && !c.fallback; });
    };
    const bool is_estimated = !speed->estimated_on.empty() && !find_case(task, speed->case_name)->withheld;
    return is_estimated && std::ranges::none_of(criterion.needs, is_missing) ? 1 : 0;
  }
  if (std::ranges::any_of(criterion.needs, is_out_of_reach)) return 0;
  if (const auto* correct = std::get_if<CorrectTest>(&criterion.test)) {
    return 1 - static_cast<double>(std::ranges::count_if(correct->cases, is_out_of_reach)) /
                   static_cast<double>(correct->cases.size());
  }
  if (const auto* clean = std::get_if<CleanTest>(&criterion.test))
    return std::ranges::any_of(clean->cases, is_out_of_reach) ? 0 : 1;
  // A rule's cases are tried in order, and the later ones are only second chances.
  const auto* rule = std::get_if<RuleTest>(&criterion.test);
  return rule != nullptr && !is_out_of_reach(rule->cases.front()) ? 1 : 0;
}

HostedCriterion hosted_criterion(const Task& task, const CriterionResult& scored) {
  constexpr double rounding = 0.011;
  const double assessable = assessable_points(task, criterion_with_id(task, scored.id));
  HostedCriterion hosted{
      .id = scored.id,
      .name = (scored.title.empty() ? scored.id : scored.title) + (scored.bonus ? " (extra credit)" : ""),
      .explanation = scored.reason,
      .is_assessed = assessable > 0,
      .is_settled =
          scored.pending<scored.max - assessable + rounding, .passed = scored.points> assessable - rounding,
      .points = scored.points,
      .max = scored.bonus ? 0 : assessable};
  if (!hosted.is_assessed) {
    hosted.explanation = fmt::format("Staff assess these {} points.", short_number(scored.max));
  } else if (scored.pending > 0) {
    hosted.explanation +=
        fmt::format("; {} points are not lost, and wait for staff", short_number(scored.pending));
  }
  return hosted;
}

}  // namespace

double assessable_points(const Task& task, const Criterion& criterion) {
  return std::round(100 * assessable_share(task, criterion) * criterion.points) / 100;
}

double assessable_points(const Task& task) {
  double points = 0;
  for (const Criterion& criterion : task.rubric)
    points += criterion.bonus ? 0 : assessable_points(task, criterion);
  return points;
}

HostedResult hosted_result(const Task& task, const Result& result, const Sources& sources) {
  const Result shown = without_hidden_details(result);
  HostedResult hosted{.findings = shown.findings,
                      .score = shown.score + shown.bonus,
                      .max = assessable_points(task),
                      .pending = shown.pending,
                      .built = !shown.cases.empty(),
                      .needs_staff = shown.status == Status::review};
  for (const CriterionResult& scored : shown.criteria) {
    hosted.criteria.push_back(hosted_criterion(task, scored));
    hosted.needs_staff |= !hosted.criteria.back().is_settled;
  }
  hosted.text =
      (hosted.needs_staff ? "This score is not final: staff must look at the submission.\n\n" : "") +
      render_result(shown, sources, {});
  return hosted;
}

}  // namespace warpgrade
