// Which bytes of a region hold a value, and where each undefined one came from: 4 bytes for every 4.
#pragma once

#include <algorithm>
#include <cstdint>

#include "simulator/memory/zeroed.hpp"

namespace warpgrade::sim {

enum class ByteState : std::uint8_t {
  unwritten,
  defined,
  undefined,  // it was written, with a value that came from unwritten memory
};

// Names the load that an undefined value came from. See machine/undefined.hpp.
using OriginId = std::uint32_t;
inline constexpr unsigned origin_bits = 24;

class Validity {
 public:
  // From the lowest bit: which of a word's bytes are defined, which are undefined, and the origin of those.
  using Entry = std::uint32_t;
  static constexpr Entry all_defined = 0xF;

  Validity() = default;
  // All unwritten.
  explicit Validity(std::size_t bytes) : entries_(bytes / 4) {}

  ByteState state(std::size_t offset) const {
    const Entry entry = entries_.get()[offset / 4] >> (offset % 4);
    if ((entry & defined_bit) != 0) return ByteState::defined;
    return (entry & undefined_bit) != 0 ? ByteState::undefined : ByteState::unwritten;
  }
  // The undefined bytes of a word share one.
  OriginId origin(std::size_t offset) const { return entries_.get()[offset / 4] >> origin_shift; }
  bool has_unwritten(std::size_t offset, std::size_t size) const;
  // False if no byte has ever been undefined.
  bool holds_undefined() const { return holds_undefined_; }

  void set(std::size_t offset, std::size_t size, ByteState state, OriginId origin = 0);
  // The ranges may overlap.
  void copy(const Validity& from, std::size_t from_offset, std::size_t offset, std::size_t size);

  // For the inner loops of loads and stores, where a T lies at a multiple of its size.
  Entry* entries() const { return entries_.get(); }
  // Zero if all of its bytes are defined.
  template <typename T>
  static Entry undefined_bytes(const Entry* entries, std::size_t offset) {
    if constexpr (sizeof(T) == 8) return ~(entries[offset / 4] & entries[offset / 4 + 1]) & all_defined;
    return ~entries[offset / 4] & bytes_in_word<T>(offset);
  }
  template <typename T>
  static void define(Entry* entries, std::size_t offset) {
    if constexpr (sizeof(T) >= 4) {
      std::fill_n(entries + offset / 4, sizeof(T) / 4, all_defined);
    } else {
      const Entry bytes = bytes_in_word<T>(offset);
      entries[offset / 4] = (entries[offset / 4] | bytes) & ~(bytes * undefined_bit);
    }
  }

 private:
  static constexpr Entry defined_bit = 1;
  static constexpr Entry undefined_bit = 0x10;
  static constexpr unsigned origin_shift = 32 - origin_bits;

  template <typename T>
  static Entry bytes_in_word(std::size_t offset) {
    return sizeof(T) >= 4 ? all_defined : ((1U << sizeof(T)) - 1) << (offset % 4);
  }
  void set_byte(std::size_t offset, ByteState state, OriginId origin);

  Zeroed<Entry> entries_;
  bool holds_undefined_ = false;
};

}  // namespace warpgrade::sim
