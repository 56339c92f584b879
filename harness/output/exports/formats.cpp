#include "output/exports/formats.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "output/exports/grid.hpp"
#include "output/terminal/wording.hpp"
#include "system/errors.hpp"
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

void expect_empty(const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw InputError(fmt::format("{} is there already; name a new or empty folder", folder.string()));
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
  const Totals totals = selection.visit([&](const TaskMarks& task) { write(grid_of(task, is_one_task)); });
  if (selection.totals_only) write(grid_of(totals, selection.rows_of(totals)));
  if (!has_headings) write(grid_of(TaskMarks(), false));
}

std::span<const ExportFormat> export_formats() {
  static constexpr auto formats =
      std::to_array<ExportFormat>({{"csv", export_csv}, {"json", export_json}, {"xlsx", export_xlsx}});
  return formats;
}

void write_sources(const Sources& sources, const fs::path& folder) {
  expect_empty(folder);
  for (const auto& [name, content] : sources) write_file(folder / name, content);
}

std::size_t export_sources(const Selection& selection, const fs::path& folder) {
  expect_empty(folder);
  Gradebook& gradebook = selection.course.gradebook();
  std::size_t count = 0;
  selection.visit([&](const TaskMarks& task) {
    std::map<std::pair<StudentId, unsigned>, Attempt> attempts;
    for (Attempt& attempt : gradebook.attempts(task.task.name))
      attempts[{attempt.student, attempt.number}] = std::move(attempt);
    FileNames names;
    std::set<std::pair<std::string, std::string>> teams_written;
    for (const Mark& mark : task.marks) {
      if (mark.attempt == 0) continue;
      const Attempt& attempt = attempts.at({mark.student->number, mark.attempt});
      const std::string& team = attempt.arrival.team;
      const Sources sources = gradebook.sources_of(attempt.id);
      if (sources.empty() || (!team.empty() && !teams_written.emplace(team, attempt.source_hash).second))
        continue;
      write_sources(sources, (selection.task.empty() ? folder / task.task.name : folder) /
                                 names.name_for(team.empty() ? mark.student->handle : team));
      ++count;
    }
  });
  return count;
}

}  // namespace warpgrade
