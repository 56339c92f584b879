// Records a run's Workload: a profile for each launch that is unlike the ones before, and a step for every
// launch, copy and memset.
#pragma once

#include "evidence/workload.hpp"
#include "simulator/sampling/launch_sample.hpp"

namespace warpgrade::sim {

void subscribe_workload(Observers& observers);

// Call it at LaunchStart. False if the profile of an earlier launch will stand for this one. Only with
// `is_sampling` does the same call count as the same work, as it is then too late to follow the data.
bool needs_profile(Launch& launch, bool is_sampling);
// Call it at LaunchEnd.
void record_launch(Launch& launch, const LaunchSample& sample);

void record_library_call(Device& device, const Operation& operation, const VectorClock& clock,
                         const TunedWork& work);

void record_allocation(Device& device);

Workload finish_workload(Device& device, const SimulatorReport& report);

}  // namespace warpgrade::sim
