// Tells two versions of a solution from two parts of one. It decides no points: where it is unsure, the
// compiler speaks.
#pragma once

#include <string_view>

namespace warpgrade {

// Whether the source plainly defines a host function of this name that other files can call.
bool defines_function(std::string_view source, std::string_view name);

}  // namespace warpgrade
