// Counts in the form in which the inner loops keep them: integers for each instruction, and for each lane.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "evidence/counters.hpp"
#include "simulator/decoder/instruction.hpp"
#include "simulator/machine/vectors.hpp"

namespace warpgrade::sim {

// The counters that are kept for each source line, which come first in the list of counters.
using InstructionCounts = std::array<std::uint64_t, static_cast<std::size_t>(Counter::launches)>;

// For each function that a launch has run, the counts of its instructions, in the order of its code.
using CountsByRoutine = std::map<const Routine*, std::vector<InstructionCounts>>;

// A count for each lane of a warp. What all lanes have in common is kept once, as they seldom differ.
class LaneCounts {
 public:
  void add(Mask lanes, Mask existing, std::uint64_t amount) {
    if (lanes == existing) {
      common_ += amount;
      return;
    }
    differs_ = true;
    fastest<add_to_lanes>()(own_, lanes, amount);
  }
  void clear() {
    common_ = 0;
    if (std::exchange(differs_, false)) own_.fill(0);
  }

  std::uint64_t operator[](unsigned lane) const { return common_ + own_[lane]; }
  std::uint64_t most() const { return common_ + (differs_ ? std::ranges::max(own_) : 0); }
  std::uint64_t sum(Mask existing) const {
    return common_ * lane_count(existing) + (differs_ ? std::reduce(own_.begin(), own_.end()) : 0);
  }

 private:
  LANE_INLINE static void add_to_lanes(Lanes& counts, Mask lanes, std::uint64_t amount) {
    LANES_APART
    for (unsigned lane = 0; lane < warp_size; ++lane) counts[lane] += amount & all_if(lanes, lane);
  }

  std::uint64_t common_ = 0;
  bool differs_ = false;
  Lanes own_{};
};

}  // namespace warpgrade::sim
