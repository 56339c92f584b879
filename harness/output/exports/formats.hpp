// Grades as files for other programs. A format is one function and one line of the table.
#pragma once

#include "output/exports/selection.hpp"
#include "output/terminal/marks.hpp"

namespace warpgrade {

struct ExportFormat {
  std::string_view name;  // and the ending of its files
  void (*write)(const Selection& selection, const Sink& sink);
};

std::span<const ExportFormat> export_formats();

void export_csv(const Selection& selection, const Sink& sink);
void export_json(const Selection& selection, const Sink& sink);
void export_xlsx(const Selection& selection, const Sink& sink);

// The mark, with every grading under "history".
std::string history_json(const MarkHistory& history);
std::string changes_json(const std::vector<MarkChange>& moves);

// Each student's own files in a folder of their own, and a team's once. Returns the number of folders. Throws
// InputError unless `folder` is empty or new.
std::size_t export_sources(const Selection& selection, const fs::path& folder);
void write_sources(const Sources& sources, const fs::path& folder);

}  // namespace warpgrade
