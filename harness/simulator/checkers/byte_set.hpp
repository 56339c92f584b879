// A set of the bytes of one page. It is a plain range, unless it has gaps.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

namespace warpgrade::sim {

class ByteSet {
 public:
  static constexpr unsigned page_bytes = 4096;

  bool empty() const { return begin_ >= end_; }
  bool contains(unsigned byte) const { return ((word(byte / 64) >> (byte % 64)) & 1) != 0; }
  std::optional<unsigned> first_in_common(const ByteSet& other) const;

  void add(unsigned begin, unsigned end) {
    if (bits_ || (!empty() && (begin > end_ || end < begin_))) mark(begin, end);
    begin_ = begin < begin_ ? begin : begin_;
    end_ = end > end_ ? end : end_;
  }
  void add(const ByteSet& other);
  void remove(const ByteSet& other);
  // Goes back to a plain range if the gaps have been filled.
  void compact();

 private:
  using Bits = std::array<std::uint64_t, page_bytes / 64>;

  std::uint64_t word(unsigned index) const;
  Bits& bits();
  void mark(unsigned begin, unsigned end);

  // No byte lies outside these. Without `bits_`, all between them are in the set.
  unsigned begin_ = page_bytes;
  unsigned end_ = 0;
  std::unique_ptr<Bits> bits_;  // a bit for each byte of the set
};

}  // namespace warpgrade::sim
