// The race checker's state: for each warp, block and launch, which earlier accesses are ordered before its
// own. races.cpp keeps it up to date and judges conflicts; race_records.cpp finds the candidates.
#pragma once

#include <array>
#include <unordered_map>

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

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
};

// The words that a warp's lanes touch at once, and the part of the record that all of them leave.
struct WordAccesses {
  explicit WordAccesses(const Access& access);

  Offsets offsets;
  Region* region;
  AccessRecord record;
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
    Scope scope = Scope::block;
  };

  Time horizon = 0;  // older records belong to operations that are ordered before this launch
  std::unordered_map<std::uint64_t, std::vector<Release>> releases;  // by warp or block
  // The running block's reads of shared arrays that it has not written since its last barrier. Most often the
  // next barrier comes before any write, and they never need their records.
  std::vector<WordAccesses> deferred_reads;
};

struct BlockOrder {
  LaunchOrder* launch = nullptr;  // kept here to save a look-up at every access
  Time slice_start = 0;           // later records are this block's own, as no other has run since
  Time last_barrier = 0;          // or the block's start
};

// Reports a race unless something orders the earlier access to the word before the lane's.
void judge_conflict(const Access& access, unsigned lane, std::size_t word, AccessRecord current,
                    AccessRecord earlier);

}  // namespace warpgrade::sim
