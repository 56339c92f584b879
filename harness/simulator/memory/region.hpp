// A region: one allocation, variable or stack, with what the checkers remember about each part of it.
#pragma once

#include <string_view>

#include "simulator/machine/locations.hpp"
#include "simulator/memory/journal.hpp"
#include "simulator/memory/validity.hpp"

namespace warpgrade::sim {

// An offset into a region has 32 bits.
inline constexpr std::size_t largest_region = 0xFFFFFFFF;

enum class RegionKind : std::uint8_t {
  device,    // cudaMalloc
  heap,      // malloc in a kernel
  variable,  // __device__
  constant,  // __constant__
  array,     // cudaMallocArray
  pinned,
  managed,
  registered,  // the program's own memory, of which the region holds a copy while a kernel runs
  static_shared,
  dynamic_shared,
  local,
  parameters,
};

struct Region {
  RegionKind kind = RegionKind::device;
  Word base = 0;
  std::size_t size = 0;
  std::string_view name;
  unsigned element_bytes = 0;  // 0 if unknown
  LocationId allocated_at = unknown_location;
  LocationId freed_at = unknown_location;
  bool owned_by_program = false;  // so that it must free it
  bool is_argument = false;       // of the entry, whose caller has allocated it
  bool freed = false;
  unsigned device = 0;  // that was current when it was allocated

  std::byte* data = nullptr;
  Zeroed<std::byte> storage;  // what `data` points to, unless the program maps it too
  Validity validity;
  std::unique_ptr<Journal> journal;  // kept from launch to launch, as fresh pages are slow

  // Gives it storage of its own, all unwritten.
  void allocate(std::size_t bytes) {
    size = bytes;
    storage = Zeroed<std::byte>(bytes);
    data = storage.get();
    validity = Validity(bytes);
  }

  void release() {
    freed = true;
    data = nullptr;
    storage = {};
    validity = {};
    journal.reset();
  }

  bool is_mapped() const { return kind == RegionKind::pinned || kind == RegionKind::managed; }
  bool is_shared() const { return kind == RegionKind::static_shared || kind == RegionKind::dynamic_shared; }
  bool is_global() const { return kind < RegionKind::static_shared && kind != RegionKind::constant; }
  bool holds(Word address, std::size_t bytes) const {
    return bytes <= size && address - base <= size - bytes;
  }
};

}  // namespace warpgrade::sim
