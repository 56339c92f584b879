// How a driver says that it, and not the student's code, has failed.
#pragma once

#include <string_view>

namespace warpgrade {

inline constexpr int driver_failure_status = 125;
// Starts the line on standard error that gives the cause.
inline constexpr std::string_view driver_failure_prefix = "warpgrade driver: ";

}  // namespace warpgrade
