// Libraries that a program may want and cannot have, known by their functions and headers.
#pragma once

#include <vector>

#include "evidence/finding.hpp"

namespace warpgrade {

// Replaces all errors about one such library with one finding that names it. The linker's other missing
// symbols get a hint.
void name_missing_libraries(std::vector<Finding>& findings);

}  // namespace warpgrade
