// Marks as text: a task's class, and the course's totals.
#pragma once

#include "course/marks/totals.hpp"
#include "output/terminal/terminal.hpp"

namespace warpgrade {

// With those whom staff should look at before a release.
std::string render_class(const TaskMarks& task, const Palette& palette);
std::string render_totals(const Totals& totals, const Palette& palette);

TableCell standing_cell(Standing standing);
std::string number_or_blank(double value);

}  // namespace warpgrade
