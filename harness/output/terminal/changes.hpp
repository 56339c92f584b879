// Marks that have moved, as text: by how much, and why.
#pragma once

#include "course/marks/changes.hpp"
#include "output/terminal/terminal.hpp"

namespace warpgrade {

// Why the two marks differ: "clean 25 -> 0, late days 1 -> 0". Empty if they do not.
std::string explain_change(const MarkChange& change);
// "70/100 -> 100/100: clean 0 -> 30", for a student's history.
std::string change_line(const MarkChange& change);
std::string render_changes(const std::vector<MarkChange>& changes, const Palette& palette);
// The table, and "3 marks moved, 1 of them down." or, for a preview, "would move".
std::string render_changes_with_count(const std::vector<MarkChange>& changes, bool is_preview,
                                      const Palette& palette);

// A task's downloads, with the numbers by which they are withdrawn.
std::string render_downloads(const std::vector<DownloadRecord>& downloads, const Palette& palette);

}  // namespace warpgrade
