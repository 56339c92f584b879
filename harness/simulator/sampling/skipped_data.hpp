// Once blocks have been skipped, memory lacks what they would have written. The checks go on only while that
// can change no branch and no address, and until the host could see it. A run that is only checked ends
// there; one for an estimate goes on, and what is found later is dropped.
#pragma once

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

// With `follows_arrays`, launches must run in order.
void subscribe_skipped_data(Observers& observers, bool follows_arrays);

// Call them for each launch after the first with skipped blocks, and the second for that one too.
void before_launch_on_skipped_data(Launch& launch);
void after_launch_on_skipped_data(Launch& launch, bool ran_whole);
// For work of a library that is left undone.
void after_skipped_call(Device& device);

// Throws RunStopped unless the run is for an estimate.
void end_checks(Device& device);
void drop_findings_on_skipped_data(Device& device, std::vector<Finding>& findings);

// These need `follows_arrays`. Whether incomplete data has decided a branch or an address of the launch,
// and whether the host has fetched a flag or a count that such a kernel has left incomplete.
bool depends_on_skipped_data(Launch& launch);
bool host_depends_on_skipped_data(Device& device);

}  // namespace warpgrade::sim
