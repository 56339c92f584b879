// Puts a race into words, with both of its sides.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

enum class Relation : std::uint8_t { same_warp, same_block, other_block, other_stream };

struct Conflict {
  AccessRecord earlier;
  Relation relation = Relation::same_block;
  bool same_value = false;  // both store it
};

// Whether two accesses are of kinds that are meant to need no order.
constexpr bool may_be_unordered(Strength first, Strength second) {
  if (first == Strength::plain || second == Strength::plain) return false;
  return first != Strength::marked_volatile || second != Strength::marked_volatile;
}

void report_race(const Access& access, unsigned lane, const Conflict& conflict);

// Relates the earlier side of a conflict between operations: its line, and where a kernel was launched.
void relate_earlier_operation(const Device& device, Finding& finding, AccessRecord earlier);
inline constexpr std::string_view stream_race_hint =
    "Work in different streams has no order. Put both in one stream, or record an event after the first and "
    "cudaStreamWaitEvent on it before the second.";

}  // namespace warpgrade::sim
