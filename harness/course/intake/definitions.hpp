// Tells two versions of a solution from two parts of one. It decides no points: where it is unsure, the
// compiler speaks.
#pragma once

#include <string_view>

#include "task/task.hpp"

namespace warpgrade {

// The compiled files that plainly define a host function of this name that other files can call.
std::vector<std::string> files_defining(const Sources& sources, std::string_view name);

}  // namespace warpgrade
