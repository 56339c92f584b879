// Which bytes of a region hold a value, in one byte for every 4, and where each undefined one came from.
#pragma once

#include <algorithm>
#include <atomic>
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
  // From the lowest bit: which of a word's bytes are defined, and which are undefined.
  using Entry = std::uint8_t;
  static constexpr Entry all_defined = 0xF;

  Validity() = default;
  // All unwritten.
  explicit Validity(std::size_t bytes) : words_(bytes / 4), entries_(words_) {}

  ByteState state(std::size_t offset) const {
    const unsigned entry = entries_.get()[offset / 4] >> (offset % 4);
    if ((entry & defined_bit) != 0) return ByteState::defined;
    return (entry & undefined_bit) != 0 ? ByteState::undefined : ByteState::unwritten;
  }
  // The undefined bytes of a word share one.
  OriginId origin(std::size_t offset) const { return holds_undefined() ? origins_.get()[offset / 4] : 0; }
  bool has_unwritten(std::size_t offset, std::size_t size) const;
  // False if no byte has ever been undefined.
  bool holds_undefined() const { return origins_.get() != nullptr; }

  // So many bytes at the start are known to be defined. Mostly that is all of them, and loads need no look at
  // the entries.
  std::size_t defined_prefix() const { return defined_prefix_; }
  // Takes in what define() has added to them.
  void extend_defined_prefix();

  void set(std::size_t offset, std::size_t size, ByteState state, OriginId origin = 0);
  // The ranges may overlap.
  void copy(const Validity& from, std::size_t from_offset, std::size_t offset, std::size_t size);

  // For the inner loops of loads and stores, where a T lies at a multiple of its size.
  Entry* entries() const { return entries_.get(); }
  // Zero if all of its bytes are defined.
  template <typename T>
  static unsigned undefined_bytes(const Entry* entries, std::size_t offset) {
    if constexpr (sizeof(T) == 8) return ~(entries[offset / 4] & entries[offset / 4 + 1]) & all_defined;
    return ~entries[offset / 4] & bytes_in_word<T>(offset);
  }
  // Several threads may define different bytes of one word at once.
  template <typename T>
  static void define(Entry* entries, std::size_t offset) {
    if constexpr (sizeof(T) >= 4) {
      std::fill_n(entries + offset / 4, sizeof(T) / 4, all_defined);
    } else if (undefined_bytes<T>(entries, offset) != 0) {
      const std::atomic_ref entry(entries[offset / 4]);
      const unsigned bytes = bytes_in_word<T>(offset);
      entry.fetch_or(bytes, std::memory_order_relaxed);
      if (entry.load(std::memory_order_relaxed) > all_defined)
        entry.fetch_and(~(bytes * undefined_bit), std::memory_order_relaxed);
    }
  }

 private:
  static constexpr unsigned defined_bit = 1;
  static constexpr unsigned undefined_bit = 0x10;

  template <typename T>
  static unsigned bytes_in_word(std::size_t offset) {
    return sizeof(T) >= 4 ? all_defined : ((1U << sizeof(T)) - 1) << (offset % 4);
  }
  OriginId* origins();
  void set_byte(std::size_t offset, ByteState state, OriginId origin);
  void move_prefix(std::size_t offset, std::size_t size, std::size_t defined);

  std::size_t words_ = 0;
  std::size_t defined_prefix_ = 0;
  Zeroed<Entry> entries_;
  Zeroed<OriginId> origins_;  // made for the first undefined byte
};

}  // namespace warpgrade::sim
