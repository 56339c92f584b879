// Turns the addresses of a warp's lanes into offsets in one region, and finds their pattern.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

// The offsets that an access may have in a region.
struct Bounds {
  Word shift;                // from a register's value to the offset
  std::uint32_t upper_bits;  // those of the upper half that count
  std::uint32_t last;
  std::uint32_t base;
};

// Both set the lanes, the offsets, their span and their pattern. The first is for the usual case, and returns
// false unless all candidates are in bounds and aligned. The second takes those that are, and serves local
// memory too.
bool place_all(Access& access, const Lanes& addresses, const Bounds& bounds, Mask candidates);
void place_each(Access& access, const Lanes& addresses, const Bounds& bounds, Mask candidates);

}  // namespace warpgrade::sim
