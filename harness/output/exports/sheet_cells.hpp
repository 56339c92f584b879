// What the cells of a platform's grade sheet say, and how feedback is written into one.
#pragma once

#include "course/roster/columns.hpp"

namespace warpgrade {

std::string feedback_cell(std::vector<std::string> lines, Platform platform);

// Whether Moodle says that the row's grade cannot be changed.
bool is_locked(const ClassSheet& sheet, const SheetRow& row);

}  // namespace warpgrade
