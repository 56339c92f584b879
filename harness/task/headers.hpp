// How a task's headers are found by the compiler.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// The -I flags for headers that have been written under `root`. With them, an #include finds a header by its
// whole name or by any ending of it: "lib/detail/x.h", "detail/x.h" or "x.h".
std::vector<std::string> include_flags(const Sources& headers, const fs::path& root);

}  // namespace warpgrade
