// What one warp's request costs the memory that serves it. The rules are those that micro-benchmarks show.
#pragma once

#include <span>

#include "simulator/machine/lanes.hpp"

namespace warpgrade::sim {

struct BankPasses {
  unsigned taken = 0;
  unsigned needed = 0;  // by the same request without conflicts
};

enum class BankUse : std::uint8_t {
  shared_load,  // lanes that read in pairs are served together, even if the access is wide
  plain,        // lanes that use one word share it
  atomic,       // they take turns
};

BankPasses count_bank_passes(const Offsets& offsets, Mask lanes, unsigned width, BankUse use);

// The offsets of the lanes that take part, in ascending order. They are kept in `room`.
std::span<const std::uint32_t> sorted_offsets(const Offsets& offsets, Mask lanes, Offsets& room);

// The different units of that many bytes among sorted offsets.
unsigned count_units(std::span<const std::uint32_t> sorted, unsigned unit_bytes);

// The most lanes that have one offset.
unsigned most_alike(std::span<const std::uint32_t> sorted);

// Whether the lanes' offsets follow no stride, as in a gather.
bool is_irregular(const Offsets& offsets, Mask lanes);

}  // namespace warpgrade::sim
