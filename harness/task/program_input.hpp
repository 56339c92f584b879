// Fills in the "{name}" placeholders of what a whole program is given.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// Throws InputError for a placeholder that is not among `names`. Braces around anything but a name are plain
// text.
void check_placeholders(const std::string& text, const std::vector<std::string>& names);

// A size becomes its number, and a buffer its values with spaces between them.
ProgramInput expand_input(const Task& task, const Case& test_case);

// The seed of one buffer in one case. Each `variant` gives other values.
std::uint64_t buffer_seed(const Task& task, const Case& test_case, const Buffer& buffer, unsigned variant);

}  // namespace warpgrade
