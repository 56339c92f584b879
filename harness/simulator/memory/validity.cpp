#include "simulator/memory/validity.hpp"

#include <cstring>

namespace warpgrade::sim {

bool Validity::has_unwritten(std::size_t offset, std::size_t size) const {
  for (std::size_t at = std::max(offset, defined_prefix_); at < offset + size; ++at) {
    if (entries_.get()[at / 4] == all_defined) {
      at |= 3;
    } else if (state(at) == ByteState::unwritten) {
      return true;
    }
  }
  return false;
}

void Validity::extend_defined_prefix() {
  constexpr std::uint64_t eight_defined = 0x0101010101010101 * all_defined;
  const Entry* entries = entries_.get();
  std::size_t word = defined_prefix_ / 4;
  while (word + 8 <= words_ && std::memcmp(entries + word, &eight_defined, 8) == 0) word += 8;
  while (word < words_ && entries[word] == all_defined) ++word;
  defined_prefix_ = std::max(defined_prefix_, word * 4);
}

// A range has been replaced by one that starts with so many defined bytes.
void Validity::move_prefix(std::size_t offset, std::size_t size, std::size_t defined) {
  if (offset > defined_prefix_) return;
  defined_prefix_ = defined < size ? offset + defined : std::max(defined_prefix_, offset + size);
}

OriginId* Validity::origins() {
  if (!holds_undefined()) origins_ = Zeroed<OriginId>(words_);
  return origins_.get();
}

void Validity::set_byte(std::size_t offset, ByteState state, OriginId origin) {
  Entry& entry = entries_.get()[offset / 4];
  entry &= ~((defined_bit | undefined_bit) << (offset % 4));
  if (state == ByteState::defined) entry |= defined_bit << (offset % 4);
  if (state != ByteState::undefined) return;
  entry |= undefined_bit << (offset % 4);
  origins()[offset / 4] = origin;
}

void Validity::set(std::size_t offset, std::size_t size, ByteState state, OriginId origin) {
  move_prefix(offset, size, state == ByteState::defined ? size : 0);
  std::size_t end = offset + size;
  while (offset < end && offset % 4 != 0) set_byte(offset++, state, origin);
  while (offset < end && end % 4 != 0) set_byte(--end, state, origin);
  Entry whole = state == ByteState::defined ? all_defined : 0;
  if (state == ByteState::undefined) {
    whole = all_defined * undefined_bit;
    std::fill(origins() + offset / 4, origins() + end / 4, origin);
  }
  std::fill(entries_.get() + offset / 4, entries_.get() + end / 4, whole);
}

void Validity::copy(const Validity& from, std::size_t from_offset, std::size_t offset, std::size_t size) {
  move_prefix(offset, size, from.defined_prefix_ - std::min(from.defined_prefix_, from_offset));
  if ((from_offset | offset | size) % 4 == 0) {
    std::memmove(entries_.get() + offset / 4, from.entries_.get() + from_offset / 4, size / 4);
    if (from.holds_undefined())
      std::memmove(origins() + offset / 4, from.origins_.get() + from_offset / 4, size);
    return;
  }
  for (std::size_t done = 0; done < size; ++done) {
    const std::size_t at = offset < from_offset ? done : size - 1 - done;
    set_byte(offset + at, from.state(from_offset + at), from.origin(from_offset + at));
  }
}

}  // namespace warpgrade::sim
