// Runs only some blocks of launches that are too large, as the job's `sampling` says. The folder's files:
//
//   launch_sample    which blocks of one launch run
//   skipped_data     how long the checks can go on once blocks have been skipped
//   workload         the profiles and steps from which a time is estimated
#pragma once

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

// Call it after the checkers have subscribed.
void install_sampling(Device& device);

// Completes the report, whose findings are in place: drops those that skipped blocks may have caused, says
// what was not checked, and adds the workload.
void conclude_sampling(Device& device, SimulatorReport& report);

}  // namespace warpgrade::sim
