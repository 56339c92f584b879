// Finds tasks in a course and reads their specs.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// Throws InputError listing every problem of the folder's task.yaml.
Task load_task(const fs::path& folder);

// The nearest folder at or above `start` that has an assignments folder.
std::optional<fs::path> find_course(const fs::path& start);

// The folder for a task's name in the current course, or for a path. Throws InputError if there is none.
fs::path find_task_folder(const std::string& name_or_path);

// In alphabetical order.
std::vector<std::string> task_names(const fs::path& course);

// A task is named after its folder, and a kit after the task that it was made from.
std::string task_name_of(const fs::path& folder);

// The prefix under which a rule reads the reference's counters.
inline constexpr std::string_view reference_prefix = "reference.";

}  // namespace warpgrade
