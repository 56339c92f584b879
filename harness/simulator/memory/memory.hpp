// The simulated address space. Regions lie far apart and no address is used twice, so that an
// overrun or a stale pointer never lands in another region.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "protocol/addresses.hpp"
#include "simulator/memory/region.hpp"
#include "system/mapping.hpp"

namespace warpgrade::sim {

// Generic addresses of what belongs to one block, thread or launch.
inline constexpr Window shared_window{0x4000'0000'0000, 1ULL << 32};
inline constexpr Window local_window{0x4100'0000'0000, 1ULL << 32};
inline constexpr Window parameter_window{0x4200'0000'0000, 1ULL << 32};
inline constexpr Window function_window{0x4300'0000'0000, 1ULL << 32};

// Each __shared__ variable has the middle of a slot of its own. All dynamic ones share the first.
inline constexpr Word shared_slot_bytes = 1 << 20;
inline constexpr unsigned dynamic_shared_slot = 0;
constexpr Word shared_address_of(unsigned slot) {
  return slot * shared_slot_bytes + shared_slot_bytes / 2;
}

// An entry's pageable buffers lie in the mapped window too, but past every region, so they count as the
// program's own memory.
inline constexpr Word pageable_start = mapped_window.base + mapped_window.size / 4 * 3;

// The local address at which a thread's stack begins.
inline constexpr Word stack_start = 1 << 20;

class Memory {
 public:
  // `mapped_file` backs the mapped window.
  Memory(int mapped_file, std::size_t capacity)
      : mapped_(mapped_file, mapped_window.size), capacity_(capacity) {}

  // Null if there is no room.
  Region* allocate(RegionKind kind, std::size_t size, std::string name);
  Region& add_registered(Word base, std::size_t size, std::string name);
  void release(Region& region);
  // Gives released device memory new, unwritten storage at its old address. False if there is no room.
  bool revive(Region& region);

  // The region, freed or not, that holds the address or else lies closest to it. Null if none is near.
  Region* nearest(Word address);
  // The live region that holds the address, or null.
  Region* find(Word address);
  std::vector<Region*> live_regions();

  // Where the simulator sees an address of the mapped window.
  std::byte* mapped_bytes(Word address) const { return mapped_.data() + (address - mapped_window.base); }
  // A copy of the text that lasts as long as the run.
  std::string_view keep(std::string text) { return *names_.insert(std::move(text)).first; }

  // The bytes that an array of this name gets when it asks for `size`. Only a fix makes that more.
  std::function<std::size_t(std::string_view name, std::size_t size)> size_for =
      [](std::string_view /*name*/, std::size_t size) { return size; };

  std::size_t capacity() const { return capacity_; }
  std::size_t used() const { return used_; }
  bool has_had_mapped_regions() const { return next_mapped_ != mapped_window.base; }

 private:
  Region& add(RegionKind kind, Word base, std::string name);

  Mapping mapped_;
  std::size_t capacity_;
  std::size_t used_ = 0;
  Word next_device_ = device_window.base;
  Word next_mapped_ = mapped_window.base;
  std::deque<Region> regions_;
  std::map<Word, Region*> by_address_;
  std::set<std::string> names_;
};

// Copies out bytes as a program would see them: unwritten ones hold garbage.
void read_region(const Region& region, std::size_t offset, std::span<std::byte> bytes);
// Copies in bytes, which are then defined.
void write_region(Region& region, std::size_t offset, std::span<const std::byte> bytes);
// Copies between regions, undefined bytes as such.
void copy_region(Region& from, std::size_t from_offset, Region& to, std::size_t to_offset, std::size_t size);

// "a[17]", or "byte 68 of a" where the offset is no whole element.
std::string element_text(std::string_view name, std::int64_t offset, unsigned element_bytes);
// Sets the finding's buffer and index, and returns the element's text. `width` serves where the element size
// is unknown.
std::string name_element(Finding& finding, const Region& region, std::int64_t offset, unsigned width);

}  // namespace warpgrade::sim
