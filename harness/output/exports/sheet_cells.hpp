// What the cells of a platform's grade sheet say, and how feedback is written into one.
#pragma once

#include "course/roster/columns.hpp"

namespace warpgrade {

std::string feedback_cell(std::vector<std::string> lines, Platform platform);

// Whether Moodle says that the row's grade cannot be changed.
bool is_locked(const ClassSheet& sheet, const SheetRow& row);

// Whether a grade's cell says that the student is excused, or that the assignment is not theirs.
bool is_exemption(const std::string& cell, Platform platform);

}  // namespace warpgrade
