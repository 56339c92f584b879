// What the race checker remembers of an access, and which kinds of access need an order between them.
#pragma once

#include <algorithm>

#include "simulator/checkers/races/clock.hpp"
#include "simulator/decoder/instruction.hpp"

namespace warpgrade::sim::races {

// PTX counts volatile accesses as atomic. Here they pass as such only where they are used to signal.
enum class Manner : std::uint8_t {
  read,
  volatile_read,
  precheck,
  atomic_read,  // also a poll, or the guess of a compare-and-swap loop
  block_atomic_read,
  // The rest write.
  write,
  volatile_write,
  signal,
  atomic_write,  // a store, or a swap or poll whose result is used, which expects others to write too
  block_atomic_write,
  update,  // any other read-modify-write
  block_update,
};
inline constexpr std::size_t manner_count = 12;

constexpr bool writes(Manner manner) {
  return manner >= Manner::write;
}

constexpr bool writes_atomically(Manner manner) {
  return manner >= Manner::atomic_write;
}

constexpr bool is_block_scoped(Manner manner) {
  return manner == Manner::block_atomic_read || manner == Manner::block_atomic_write ||
         manner == Manner::block_update;
}

inline Manner manner_of(const Instruction& access) {
  const bool loads = access.role == Role::load;
  if (access.strength == Strength::plain) return loads ? Manner::read : Manner::write;
  if (access.idiom == Idiom::precheck) return Manner::precheck;
  if (access.idiom == Idiom::signal) return Manner::signal;
  if (access.strength == Strength::marked_volatile)
    return loads ? Manner::volatile_read : Manner::volatile_write;
  const bool in_block = access.scope == Scope::block;
  if (loads) return in_block ? Manner::block_atomic_read : Manner::atomic_read;
  const bool expects_writes = access.observes && (access.idiom == Idiom::swap || access.idiom == Idiom::poll);
  if (access.role == Role::atomic && !expects_writes) return in_block ? Manner::block_update : Manner::update;
  return in_block ? Manner::block_atomic_write : Manner::atomic_write;
}

// What it means if nothing orders two accesses to one byte.
enum class Hazard : std::uint8_t { none, stale_precheck, race_between_blocks, race };

constexpr Hazard hazard_between(Manner one, Manner other) {
  const Manner first = std::min(one, other);
  const Manner second = std::max(one, other);
  if (!writes(second)) return Hazard::none;
  if (first == Manner::read || first == Manner::write || second == Manner::write) return Hazard::race;
  if (first == Manner::volatile_read && second == Manner::volatile_write) return Hazard::race;
  if (writes(first) && !writes_atomically(second)) return Hazard::race;
  if (first == Manner::volatile_write && second >= Manner::update) return Hazard::race;
  if (first == Manner::precheck) return writes_atomically(second) ? Hazard::stale_precheck : Hazard::none;
  return is_block_scoped(first) || is_block_scoped(second) ? Hazard::race_between_blocks : Hazard::none;
}

// Memory is shadowed in sectors of so many bytes.
inline constexpr unsigned sector_size = 32;

// The part of a warp's access that falls in one sector, or a part of that.
struct Touch {
  Tick time = 0;
  std::uint32_t bytes = 0;  // a bit for each of the sector's
  // Without a `stride`, the lanes that each touch all of the bytes. With one, each lane touches the next so
  // many bytes, and this is the number of the lane that would have the sector's first.
  std::uint32_t lanes = 0;
  LocationId location = unknown_location;
  std::uint8_t warp : 5 = 0;
  std::uint8_t stride : 3 = 0;  // as a bit width: 3 stands for 4 bytes
  Manner manner = Manner::read;

  // The lanes that touch any of these bytes, all of which are among its own.
  Mask lanes_on(std::uint32_t some) const {
    if (stride == 0) return lanes;
    Mask found = 0;
    for (const unsigned byte : EachLane(some)) found |= lane_bit(lanes + (byte >> (stride - 1)));
    return found;
  }
  std::uint32_t bytes_of(unsigned lane) const {
    if (stride == 0) return bytes;
    return static_cast<std::uint32_t>(low_bits(1U << (stride - 1)) << ((lane - lanes) << (stride - 1)));
  }
};

}  // namespace warpgrade::sim::races
