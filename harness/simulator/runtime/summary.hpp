// What can only be said once a run is over: the libraries that it used, and which findings are mere effects.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

// Call it once the trace is finished.
void report_forbidden_libraries(Runtime& runtime);

// Drops findings that only restate another one.
void drop_consequences(std::vector<Finding>& findings);

}  // namespace warpgrade::sim
