// Makes the LaunchProfile from which a launch's time is estimated. It costs time, so only a job that asks for
// an estimate subscribes it.
#pragma once

#include "evidence/launch_profile.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

// Its observers make every launch run in order.
void subscribe_profiler(Observers& observers);

// Whether the job is for an estimate, which counts the machine code that a program registers beside its PTX.
bool keeps_machine_code(const Device& device);
void keep_machine_code(Device& device, std::string_view fat_binary);

// Call it at LaunchEnd. `scale` is the work of the whole grid, divided by that of the blocks that ran.
LaunchProfile profile_launch(Launch& launch, double scale);

}  // namespace warpgrade::sim
