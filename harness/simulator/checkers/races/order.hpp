// Which earlier accesses come before a thread's next one. Barriers and __syncwarp() are plain times. All else
// is handed from warp to warp as a Clock (handoffs.hpp), and costs nothing in a kernel that does not use it.
#pragma once

#include <unordered_map>
#include <vector>

#include "simulator/checkers/races/clock.hpp"
#include "simulator/machine/events.hpp"

namespace warpgrade::sim::races {

// A clock for each Scope.
struct ScopedClock {
  Clock block;
  Clock device;

  void join(const ScopedClock& other) {
    block.join(other.block);
    device.join(other.device);
  }
};

// What a warp knows beyond its block's barriers. Its lanes share it.
struct Knowledge {
  Clock ordered;       // comes before its next access
  ScopedClock fenced;  // its atomic and volatile writes pass this on
  ScopedClock seen;    // was passed to it, and counts only after a fence
  Mask seen_by = 0;    // by one of these lanes

  void join(const Knowledge& other);
};

// A lock that a thread has taken without acquiring it at once.
struct HeldLock {
  Clock before;                      // what came before that
  std::array<unsigned, 2> fences{};  // the block's counts then
};

struct Handoffs {
  std::vector<Knowledge> warps;
  bool warps_differ = false;
  std::array<unsigned, 2> fences{};           // how many had at least each Scope
  std::unordered_map<Word, Clock> published;  // to the block's own threads, by address
  std::unordered_map<Word, HeldLock> locks;
  std::unordered_map<Word, Knowledge> released;      // by the key of a Release
  std::unordered_map<unsigned, Knowledge> arrivals;  // by barrier
};

// It exists only while blocks run in order. They then share one line of time.
struct LaunchOrder {
  struct Slice {
    Tick start = 0;
    std::uint64_t block = 0;
  };

  Tick now = 0;
  std::vector<Slice> slices;
  std::unordered_map<Word, Clock> published;  // to all threads, by address

  std::uint64_t block_at(Tick time) const;
};

struct BlockOrder {
  Tick now = 1;
  Tick resumed = 0;                    // no other block has run since
  Tick barrier = 0;                    // the last of the whole block
  std::array<Tick, 32> warp_synced{};  // by warp, the last __syncwarp() of all its lanes
  std::vector<LaneTicks> lane_synced;  // by thread, the last with each lane; empty until it is needed
  std::unique_ptr<Handoffs> handoffs;
  LaunchOrder* launch = nullptr;

  Tick tick();
};

BlockOrder& order_of(Block& block);
Handoffs& handoffs_of(Block& block);
// To be changed.
Knowledge& knowledge_of(Warp& warp);

// All that the lanes have done or know to be done.
Clock past_of(Warp& warp, Mask lanes);

// Of the lanes of some warp in some block, those whose accesses at that time come before the next of `warp`.
Mask lanes_before_warp(Warp& warp, std::uint64_t block, unsigned other_warp, Tick time);
// Further ones of its own, for one lane.
Mask lanes_before_lane(Warp& warp, unsigned lane, Tick time);

void subscribe_order(Observers& observers);

}  // namespace warpgrade::sim::races
