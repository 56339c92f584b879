// shared-race, global-race and warp-sync, and stream-race where a kernel is the later side.
// Two accesses conflict if one writes and nothing orders them, whatever order they happened to run in.
#pragma once

#include <array>
#include <unordered_map>

#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

struct Access;
class Block;
class Warp;

enum class FenceScope : std::uint8_t { block, device };

// All of these hold times: accesses from before that time are ordered.
struct WarpOrder {
  struct Fenced {
    Time own = 0;    // the warp's accesses
    Time block = 0;  // the block's, up to a barrier
  };

  Time whole_sync = 0;
  std::vector<std::array<Time, warp_size>> partial_sync;  // by pair of lanes; empty until it is needed
  std::array<Fenced, 2> fenced;                           // by scope
  bool has_unreleased_fence = false;
  Time acquired = 0;  // it sees what was released before then

  void restart() {
    fenced = {};
    has_unreleased_fence = false;
    acquired = 0;
  }
};

struct BlockOrder {
  Time started = 0;
  Time slice_start = 0;
  Time last_barrier = 0;
};

// The words that a warp's lanes touch at once, and the part of the stamp that all of them leave.
struct Touches {
  explicit Touches(const Access& access);

  Offsets offsets;
  Region* region;
  AccessRecord stamp;
  Mask lanes;
  unsigned width;
  unsigned first_thread;
};

// A fence followed by an atomic or volatile store releases what came before the fence. Any later atomic or
// polling load acquires it, whatever its address: that can miss a race under two different locks, but accuses
// no correct code.
struct LaunchOrder {
  struct Release {
    Time covers = 0;
    Time at = 0;
    FenceScope scope = FenceScope::block;
  };

  Time horizon = 0;
  std::unordered_map<std::uint64_t, std::vector<Release>> releases;  // by warp or block
  // The running block's reads of shared arrays that it has not written since its last barrier. Most often the
  // next barrier comes before any write, and they never need their stamps.
  std::vector<Touches> deferred_reads;
};

void check_races(const Access& access);

// A block starts or goes on running; it stops for others before it has finished.
void begin_turn(Block& block);
void interrupt_turn(Block& block);
void synchronise_block(Block& block);
void synchronise_lanes(Warp& warp, Mask lanes);
void fence(Warp& warp, FenceScope scope);

}  // namespace warpgrade::sim
