// A vector clock over the threads of a launch: for each, the time before which its accesses are known to be
// done. A lock or a grid-wide barrier hands such a clock from block to block, so clocks share their
// structure. A copy is free, and a join costs only as much as the two differ.
#pragma once

#include <memory>

#include "simulator/machine/lanes.hpp"

namespace warpgrade::sim::races {

// Time advances at every synchronisation. 0 is before all accesses.
using Tick = std::uint32_t;
using LaneTicks = std::array<Tick, warp_size>;

class Clock {
 public:
  struct Node;

  Clock() = default;
  static Clock of_warp(std::uint64_t block, unsigned warp, const LaneTicks& ticks);
  static Clock of_block(std::uint64_t block, Tick tick);

  bool empty() const { return root_ == nullptr; }
  void join(const Clock& other);
  // The lanes of that warp whose accesses at that time it includes.
  Mask covered_lanes(std::uint64_t block, unsigned warp, Tick time) const;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace warpgrade::sim::races
