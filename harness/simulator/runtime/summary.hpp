// What can only be said once a run is over: its profile, its leaks and the libraries that it used.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

Profile make_profile(Runtime& runtime);
// Forgets all counts, so that the profile is that of the next call of the entry.
void restart_profile(Runtime& runtime);

void report_leaks(Runtime& runtime);
void report_forbidden_libraries(Runtime& runtime);

// Drops findings that only restate another one.
void drop_consequences(std::vector<Finding>& findings);

}  // namespace warpgrade::sim
