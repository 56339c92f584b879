// The model's only fitted numbers. They are the same for every kernel and card, and were chosen on the
// kernels that tools/bench/kernels/times.csv marks as fitted. `./dev bench estimates` shows what a change
// does.
#pragma once

namespace warpgrade::fitted {

// Work never overlaps perfectly, so limits that lie close together give more than the largest of them. They
// are combined as a norm, with this exponent for a card's parts and the other for a scheduler's units.
inline constexpr double overlap_of_parts = 3.2;
inline constexpr double overlap_of_units = 3;

// Schedulers favour some warps, so a cache serves a working set this many times its size half of the time.
inline constexpr double l1_reach = 3;
inline constexpr double l2_reach = 1.5;
// By how much the chance of a miss rises when the working set doubles.
inline constexpr double eviction_slope = 1.5;

// The slowest of a warp's loads from a DRAM that is in use, against one load from an idle one.
inline constexpr double dram_latency_in_use = 1.3;
// What each further pass through the L1 cache adds to a load's latency, in cycles.
inline constexpr double pass_delay = 4;
// The passes that it takes to fill the L1 cache, for each line and for each sector.
inline constexpr double fill_passes = 0.1;
// A load from the L2 cache costs as much as this many sectors, however few it wants.
inline constexpr double least_sectors = 1.3;
// How much longer a block's transfers take than their bytes need, if its warps all wait at once.
inline constexpr double burst_delay = 2;

}  // namespace warpgrade::fitted
