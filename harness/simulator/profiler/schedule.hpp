// How long a warp that ran alone would take. ptxas schedules statically: each instruction says how many
// cycles to stall, and for which outstanding results to wait.
#pragma once

#include "simulator/profiler/machine_runs.hpp"

namespace warpgrade::sim {

// Summed over all runs of an instruction.
struct MachineDelay {
  double cycles = 0;  // if global memory answered at once
  double waits = 0;   // for a load: the round trips to memory that the warp sits out because of it
};

std::vector<MachineDelay> schedule_alone(std::span<const MachineInstruction> code,
                                         std::span<const MachineRuns> runs);

}  // namespace warpgrade::sim
