#include "simulator/memory/validity.hpp"

#include <cstring>

namespace warpgrade::sim {

bool Validity::has_unwritten(std::size_t offset, std::size_t size) const {
  for (std::size_t at = offset; at < offset + size; ++at) {
    if (entries_.get()[at / 4] == all_defined) {
      at |= 3;
    } else if (state(at) == ByteState::unwritten) {
      return true;
    }
  }
  return false;
}

void Validity::set_byte(std::size_t offset, ByteState state, OriginId origin) {
  Entry& entry = entries_.get()[offset / 4];
  entry &= ~((defined_bit | undefined_bit) << (offset % 4));
  if (state == ByteState::defined) entry |= defined_bit << (offset % 4);
  if (state == ByteState::undefined)
    entry = (entry & ((1U << origin_shift) - 1)) | undefined_bit << (offset % 4) | origin << origin_shift;
}

void Validity::set(std::size_t offset, std::size_t size, ByteState state, OriginId origin) {
  holds_undefined_ |= state == ByteState::undefined;
  std::size_t end = offset + size;
  while (offset < end && offset % 4 != 0) set_byte(offset++, state, origin);
  while (offset < end && end % 4 != 0) set_byte(--end, state, origin);
  Entry whole = state == ByteState::defined ? all_defined : 0;
  if (state == ByteState::undefined) whole = all_defined * undefined_bit | origin << origin_shift;
  std::fill(entries_.get() + offset / 4, entries_.get() + end / 4, whole);
}

void Validity::copy(const Validity& from, std::size_t from_offset, std::size_t offset, std::size_t size) {
  holds_undefined_ |= from.holds_undefined_;
  if ((from_offset | offset | size) % 4 == 0) {
    std::memmove(entries_.get() + offset / 4, from.entries_.get() + from_offset / 4, size);
    return;
  }
  for (std::size_t done = 0; done < size; ++done) {
    const std::size_t at = offset < from_offset ? done : size - 1 - done;
    set_byte(offset + at, from.state(from_offset + at), from.origin(from_offset + at));
  }
}

}  // namespace warpgrade::sim
