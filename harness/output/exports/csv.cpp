// Marks as CSV, with text that no spreadsheet runs as a formula.
#include <utility>

#include "output/exports/formats.hpp"
#include "output/exports/grid.hpp"
#include "system/text/sheet.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string csv_of(const GridRow& row) {
  std::vector<std::string> fields;
  fields.reserve(row.size());
  for (const GridCell& cell : row)
    fields.push_back(std::holds_alternative<double>(cell) ? short_number(std::get<double>(cell))
                                                          : std::get<std::string>(cell));
  return csv_row(fields);
}

}  // namespace

void export_csv(const Selection& selection, const Sink& sink) {
  bool has_headings = false;
  const auto write = [&](const Grid& grid) {
    std::string text = std::exchange(has_headings, true) ? "" : csv_of(grid.headings);
    for (const GridRow& row : grid.rows) text += csv_of(row);
    sink(text);
  };
  // Criteria have columns only where all rows are of one task.
  const bool is_one_task = !selection.task.empty() || selection.course.tasks().size() == 1;
  const bool has_budget = selection.course.course_policy().late_days > 0;
  const Totals totals =
      selection.visit([&](const TaskMarks& task) { write(grid_of(task, is_one_task, has_budget)); });
  if (selection.totals_only) write(grid_of(totals, selection.rows_of(totals)));
  if (!has_headings) write(grid_of(TaskMarks(), false, has_budget));
}

}  // namespace warpgrade
