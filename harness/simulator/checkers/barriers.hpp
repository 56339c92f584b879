// barrier-divergence: threads that wait for others that are waiting somewhere else.
#pragma once

#include "simulator/machine/block.hpp"

namespace warpgrade::sim {

// Call when every live thread of the block waits at a barrier. Those that have exited count as arrived.
void check_barrier_agreement(Block& block);

// The path waits in a shuffle, vote or __syncwarp for lanes that will not come.
void report_missing_lanes(Warp& warp, const Path& path, Mask missing);

}  // namespace warpgrade::sim
