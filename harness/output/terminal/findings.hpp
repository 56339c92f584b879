// Findings, written the way a compiler writes its errors.
#pragma once

#include "output/terminal/terminal.hpp"
#include "task/task.hpp"

namespace warpgrade {

// A blank line follows each.
std::string render_findings(const std::vector<Finding>& findings, const Sources& sources,
                            const Palette& palette);

// The columns that are left on a line after `taken`. Where there is no terminal, a line has 80.
std::size_t room_on_line(std::size_t taken, const Palette& palette);
// The text, ended with "..." after the last word that fits into that room.
std::string cut_to_line(std::string text, std::size_t taken, const Palette& palette);

// One line of a source, safe to show. Empty if there is none.
std::string source_excerpt(const Sources& sources, const std::string& file, int line,
                           std::size_t longest = 160);

}  // namespace warpgrade
