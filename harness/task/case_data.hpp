// Gives each case of a whole program the files that its arguments name, and keeps a hidden case's to itself.
#pragma once

#include "task/program_shape.hpp"

namespace warpgrade {

// An argument may name a file or a folder among the course's files or beside the spec, also after '=' or in a
// list with commas. What only hidden or timed cases name is moved out of `task.support` and into those cases,
// so that no build, no other case and no student's kit has it.
void assign_named_data(ProgramShape& shape, Task& task);

}  // namespace warpgrade
