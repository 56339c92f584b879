// Makes the LaunchProfile from which a launch's time is estimated. It costs time, so only a job that asks for
// an estimate subscribes it.
#pragma once

#include "evidence/launch_profile.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

// Its observers make every launch run in order.
void subscribe_profiler(Observers& observers);

// Call it at LaunchEnd. `scale` is the work of the whole grid, divided by that of the blocks that ran.
LaunchProfile profile_launch(Launch& launch, double scale);

}  // namespace warpgrade::sim
