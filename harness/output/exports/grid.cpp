#include "output/exports/grid.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "output/terminal/wording.hpp"

namespace warpgrade {
namespace {

void append(GridRow& row, const GridRow& more) {
  row.insert(row.end(), more.begin(), more.end());
}

GridRow identity_of(const Student& student) {
  return {student.name, student.id(IdKind::id), student.id(IdKind::login), student.id(IdKind::email)};
}

GridCell blank_unless(bool is_known, double value) {
  return is_known ? GridCell(value) : GridCell("");
}

std::string dropped_tasks(const Totals& totals, const Total& total) {
  std::vector<std::string> names;
  for (std::size_t task = 0; task < total.scores.size(); ++task) {
    if (total.scores[task].is_dropped) names.push_back(totals.tasks()[task].name);
  }
  return fmt::format("{}", fmt::join(names, " "));
}

}  // namespace

Grid grid_of(const TaskMarks& task, bool with_criteria, bool with_late_days) {
  Grid grid{{"student", "task", "status", "score", "max", "pending", "bonus", "attempt", "graded_at", "gpu",
             "name", "id", "login", "email", "team", "handed_in", "late_days", "late_penalty", "comments"}};
  std::vector<std::string> ids;
  for (const Mark& mark : task.marks) {
    for (const CriterionResult& criterion : mark.result.criteria) {
      if (with_criteria && std::ranges::count(ids, criterion.id) == 0) ids.push_back(criterion.id);
    }
  }
  for (const std::string& id : ids) grid.headings.emplace_back("points:" + id);
  if (with_late_days) append(grid.headings, {"late_days_used", "late_days_left"});
  for (const Mark& mark : task.marks) {
    const Result& result = mark.result;
    GridRow row = {mark.student->handle,
                   result.task,
                   std::string(name_of(mark.standing)),
                   blank_unless(mark.standing != Standing::excused, result.score),
                   result.max,
                   result.pending,
                   result.bonus,
                   blank_unless(mark.attempt > 0, mark.attempt),
                   mark.graded_at,
                   result.provenance.gpu};
    append(row, identity_of(*mark.student));
    append(row, {mark.arrival.team, mark.arrival.time ? local_time(*mark.arrival.time, task.policy) : "",
                 static_cast<double>(mark.lateness.days), mark.late_penalty,
                 fmt::format("{}", fmt::join(mark.comments, "\n"))});
    for (const std::string& id : ids) {
      // Points that nobody has assessed are blank, not zero.
      const auto criterion = std::ranges::find(result.criteria, id, &CriterionResult::id);
      const bool is_assessed =
          criterion != result.criteria.end() && (criterion->pending == 0 || criterion->points > 0);
      row.push_back(blank_unless(is_assessed, is_assessed ? criterion->points : 0));
    }
    if (with_late_days)
      append(row, {static_cast<double>(mark.late_days_spent),
                   static_cast<double>(mark.late_days_left.value_or(0))});
    grid.rows.push_back(std::move(row));
  }
  return grid;
}

Grid grid_of(const Totals& totals, const std::vector<Total>& rows) {
  Grid grid{{"student", "name", "id", "login", "email", "status", "total", "max"}};
  for (const TaskRecord& task : totals.tasks()) grid.headings.emplace_back("score:" + task.name);
  const CoursePolicy& policy = totals.policy();
  if (policy.late_days > 0) append(grid.headings, {"late_days_used", "late_days_left"});
  if (policy.drop_lowest > 0) grid.headings.emplace_back("dropped");
  for (const Total& total : rows) {
    GridRow& row = grid.rows.emplace_back(GridRow{total.student->handle});
    append(row, identity_of(*total.student));
    append(row,
           {std::string(name_of(total.total.standing)),
            blank_unless(total.total.standing != Standing::excused, total.total.points), total.total.max});
    for (const Score& score : total.scores)
      row.push_back(score.standing >= Standing::missing ? GridCell(std::string(name_of(score.standing)))
                                                        : GridCell(score.points));
    if (policy.late_days > 0)
      append(row,
             {static_cast<double>(total.late_days_spent), static_cast<double>(totals.late_days_left(total))});
    if (policy.drop_lowest > 0) row.emplace_back(dropped_tasks(totals, total));
  }
  return grid;
}

}  // namespace warpgrade
