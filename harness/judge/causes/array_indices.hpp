// Writes an element of a multidimensional array as the source does: tile[3][16], not tile[67]. PTX keeps only
// an array's size in bytes, so the extents come from its declaration. This only words messages.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// Rewrites the message of each finding whose array has extents that can be worked out from macros, constants
// and the kernel's template arguments. `index` stays flat.
void spell_array_indices(std::vector<Finding>& findings, const Sources& sources);

}  // namespace warpgrade
