// Finds a student's work among the files of a kit.
#pragma once

#include "course/intake/named_files.hpp"

namespace warpgrade {

// The source files and notebooks at the top of the kit's folder, with the headers that they include, or what
// the task's `submit` takes of them. Throws InputError if there is none.
NamedFiles work_in_kit(const Task& task);

// The same for what a student has uploaded to a hosted autograder.
NamedFiles work_in_upload(const Task& task, const std::vector<fs::path>& paths);

// Without the kit's handouts, and without a starter that the student has left untouched beside their own
// file.
Sources without_kit_files(const Task& task, Sources sources);

}  // namespace warpgrade
