// The addresses that the simulator hands to a program. No process has anything of its own there.
#pragma once

#include <cstdint>

namespace warpgrade {

struct Window {
  std::uint64_t base;
  std::uint64_t size;

  constexpr bool holds(std::uint64_t address) const { return address - base < size; }
};

// Never mapped in the program, so that its host code faults on a device pointer.
inline constexpr Window device_window{0x2000'0000'0000, 0x1000'0000'0000};
// Pinned and managed memory: one file, which the program maps here and the simulator anywhere.
inline constexpr Window mapped_window{0x3000'0000'0000, 256ULL << 30};

}  // namespace warpgrade
