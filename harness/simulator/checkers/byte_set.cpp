#include "simulator/checkers/byte_set.hpp"

#include <algorithm>
#include <bit>

#include "simulator/machine/lanes.hpp"

namespace warpgrade::sim {
namespace {

// The bits that a range of bytes has in one word of a page's bits.
std::uint64_t range_in_word(unsigned begin, unsigned end, unsigned index) {
  const unsigned first = index * 64;
  if (end <= first) return 0;
  return low_bits(end - first) & ~low_bits(begin > first ? begin - first : 0);
}

}  // namespace

std::uint64_t ByteSet::word(unsigned index) const {
  return bits_ ? (*bits_)[index] : range_in_word(begin_, end_, index);
}

ByteSet::Bits& ByteSet::bits() {
  if (!bits_) {
    auto made = std::make_unique<Bits>();
    for (unsigned index = begin_ / 64; index * 64 < end_; ++index) (*made)[index] = word(index);
    bits_ = std::move(made);
  }
  return *bits_;
}

void ByteSet::mark(unsigned begin, unsigned end) {
  Bits& own = bits();
  for (unsigned index = begin / 64; index * 64 < end; ++index) own[index] |= range_in_word(begin, end, index);
}

std::optional<unsigned> ByteSet::first_in_common(const ByteSet& other) const {
  const unsigned end = std::min(end_, other.end_);
  for (unsigned index = std::max(begin_, other.begin_) / 64; index * 64 < end; ++index) {
    const std::uint64_t common = word(index) & other.word(index);
    if (common != 0) return index * 64 + std::countr_zero(common);
  }
  return std::nullopt;
}

void ByteSet::add(const ByteSet& other) {
  if (other.empty()) return;
  if (!other.bits_) return add(other.begin_, other.end_);
  Bits& own = bits();
  for (unsigned index = 0; index < own.size(); ++index) own[index] |= other.word(index);
  begin_ = std::min(begin_, other.begin_);
  end_ = std::max(end_, other.end_);
}

void ByteSet::remove(const ByteSet& other) {
  if (other.begin_ >= end_ || other.end_ <= begin_) return;
  if (!other.bits_ && other.begin_ <= begin_ && other.end_ >= end_) {
    *this = {};
    return;
  }
  Bits& own = bits();
  for (unsigned index = other.begin_ / 64; index * 64 < other.end_; ++index) own[index] &= ~other.word(index);
  compact();
}

void ByteSet::compact() {
  if (!bits_) return;
  unsigned count = 0;
  begin_ = page_bytes;
  end_ = 0;
  for (unsigned index = 0; index < bits_->size(); ++index) {
    const std::uint64_t own = (*bits_)[index];
    if (own == 0) continue;
    if (count == 0) begin_ = index * 64 + std::countr_zero(own);
    end_ = index * 64 + 64 - std::countl_zero(own);
    count += std::popcount(own);
  }
  if (count == 0 || count == end_ - begin_) bits_.reset();
}

}  // namespace warpgrade::sim
