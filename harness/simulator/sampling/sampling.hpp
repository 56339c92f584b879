// Runs only some blocks of launches that are too large, as the job's `sampling` says. The folder's files:
//
//   launch_sample    which blocks of one launch run
//   skipped_data     how long the checks can go on once blocks have been skipped
//   workload         the profiles and steps from which a time is estimated
#pragma once

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

// Call it after the checkers have subscribed. `kernels` lists those that the program has registered.
void install_sampling(Device& device, std::function<std::vector<Function*>()> kernels);

// Work of a library, which stands for a tuned kernel.
struct LibraryCall {
  double flops = 0;
  double bytes = 0;
  unsigned factor_bytes = 4;  // of the numbers that it multiplies
};

// Whether an estimate leaves undone a call that would take so much of the budget. It is then recorded.
bool skips_library_call(Device& device, const Operation& operation, const VectorClock& clock,
                        const LibraryCall& call, double instructions);
// For a call that has been done.
void count_library_call(Device& device, const Operation& operation, const VectorClock& clock,
                        const LibraryCall& call);

// Completes the report, whose findings are in place: drops those that skipped blocks may have caused, says
// what was not checked, and adds the workload.
void conclude_sampling(Device& device, SimulatorReport& report);

}  // namespace warpgrade::sim
