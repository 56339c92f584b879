// What observers hear of asynchronous copies, beside their loads and stores. The data moves when a copy is
// issued, and the store is marked `asynchronous`. These events say when a GPU would have finished it.
#pragma once

#include "simulator/machine/events.hpp"

namespace warpgrade::sim {

// One round of an mbarrier: the arrivals up to its next completion.
struct Phase {
  Word barrier = 0;          // its generic address
  std::uint32_t number = 0;  // from 0

  bool operator==(const Phase&) const = default;
};

enum class CopyAction : std::uint8_t {
  commit,           // each lane's copies since its last commit form a group
  wait_for_groups,  // all but the latest `groups_left` are complete
  wait_for_all,     // whether committed or not
  hand_over,        // `phase` cannot end before the lanes' copies so far are complete
  hand_over_bulk,   // the same, for the bulk copy that each lane has just issued
};

struct CopySync : WarpEvent {
  CopyAction action;
  unsigned groups_left = 0;
  Phase phase;
};

// `lanes` have tested a barrier.
struct MbarrierUse : WarpEvent {
  bool has_ended;  // the phase that they wait for, and so all before the current one
  Phase current;
  unsigned pending;  // arrivals of the current phase
  unsigned expected;
};

// A bulk copy is one thread's loop over pieces of this size, whose loads and stores are of `bulk_variant`.
inline constexpr unsigned bulk_piece_bytes = 16;
inline constexpr std::uint8_t bulk_variant = 1;

inline bool is_bulk_piece(const Instruction& access) {
  return access.asynchronous && access.variant == bulk_variant;
}

}  // namespace warpgrade::sim
