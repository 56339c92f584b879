// A region: one allocation, variable or stack, with what the checkers remember about each part of it.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <string_view>

#include "sim/machine/history.hpp"
#include "sim/machine/lanes.hpp"

namespace warpgrade::sim {

// An array of zeros that takes memory only where it is touched.
template <typename T>
class Zeroed {
 public:
  Zeroed() = default;
  explicit Zeroed(std::size_t count) : values_(static_cast<T*>(std::calloc(count + 1, sizeof(T)))) {
    if (!values_) throw std::bad_alloc();
  }

  T* get() const { return values_.get(); }

 private:
  struct Free {
    void operator()(T* values) const { std::free(values); }
  };
  std::unique_ptr<T, Free> values_;
};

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

enum class ByteState : std::uint8_t {
  unwritten,
  defined,
  undefined,  // it was written, with a value that came from unwritten memory
};

// Names the load that an undefined value came from. See check/undefined.hpp.
using OriginId = std::uint32_t;

struct Region {
  RegionKind kind = RegionKind::device;
  Word base = 0;
  std::size_t size = 0;
  std::string_view name;
  unsigned element_bytes = 0;  // 0 if unknown
  LocationId allocated_at = unknown_location;
  LocationId freed_at = unknown_location;
  bool owned_by_program = false;  // so that it must free it
  bool freed = false;
  bool holds_undefined = false;  // some byte has had that state

  std::byte* data = nullptr;
  Zeroed<std::byte> storage;  // what `data` points to, unless the program maps it too
  Zeroed<ByteState> states;

  // Gives it storage of its own, all unwritten.
  void allocate(std::size_t bytes) {
    size = bytes;
    storage = Zeroed<std::byte>(bytes);
    data = storage.get();
    states = Zeroed<ByteState>(bytes);
  }

  void release() {
    freed = true;
    data = nullptr;
    storage = {};
    states = {};
    origins_ = {};
    cells_ = {};
  }

  bool is_mapped() const { return kind == RegionKind::pinned || kind == RegionKind::managed; }
  bool is_shared() const { return kind == RegionKind::static_shared || kind == RegionKind::dynamic_shared; }
  bool is_global() const { return kind < RegionKind::static_shared && kind != RegionKind::constant; }
  bool holds(Word address, std::size_t bytes) const {
    return bytes <= size && address - base <= size - bytes;
  }

  // Both have one entry for every four bytes, and are created on first use.
  OriginId* origins() { return per_word(origins_); }
  Cell* cells() { return per_word(cells_); }
  bool has_cells() const { return cells_.get() != nullptr; }

 private:
  template <typename T>
  T* per_word(Zeroed<T>& shadow) {
    if (shadow.get() == nullptr) shadow = Zeroed<T>(size / 4);
    return shadow.get();
  }

  Zeroed<OriginId> origins_;
  Zeroed<Cell> cells_;
};

}  // namespace warpgrade::sim
