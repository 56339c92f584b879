// Findings, written the way a compiler writes its errors.
#pragma once

#include "output/terminal/terminal.hpp"
#include "task/task.hpp"

namespace warpgrade {

// A blank line follows each.
std::string render_findings(const std::vector<Finding>& findings, const Sources& sources,
                            const Palette& palette);

// One line of a source, safe to show. Empty if there is none.
std::string source_excerpt(const Sources& sources, const std::string& file, int line,
                           std::size_t longest = 160);

}  // namespace warpgrade
