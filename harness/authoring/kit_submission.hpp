// Finds a student's work among the files of a kit.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// The source files at the top of the kit's folder, with the headers that they include. Throws InputError if
// there is none.
Sources work_in_kit(const Task& task);

// Without the kit's handouts, and without a starter that the student has left untouched beside their own
// file.
Sources without_kit_files(const Task& task, Sources sources);

}  // namespace warpgrade
