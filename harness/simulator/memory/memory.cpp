#include "simulator/memory/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "protocol/job.hpp"
#include "simulator/machine/limits.hpp"
#include "simulator/ptx/syntax.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr Word device_gap = 32 << 20;
constexpr Word mapped_gap = 1 << 20;

}  // namespace

Region& Memory::add(RegionKind kind, Word base, std::string name) {
  limits::allocations.require(regions_.size() + 1);
  Region& region = regions_.emplace_back();
  region.kind = kind;
  region.base = base;
  region.name = keep(std::move(name));
  by_address_[base] = &region;
  return region;
}

Region* Memory::allocate(RegionKind kind, std::size_t size, std::string name) {
  size = size_for(name, size);
  if (size > std::min(capacity_ - used_, largest_region)) return nullptr;
  const bool mapped = kind == RegionKind::pinned || kind == RegionKind::managed;
  const Word end = mapped ? pageable_start : device_window.base + device_window.size;
  Word& next = mapped ? next_mapped_ : next_device_;
  const Word gap = mapped || kind == RegionKind::heap ? mapped_gap : device_gap;
  const Word base = round_up(next + gap, gap);
  if (base + size + gap > end)
    throw ptx::Unsupported("so many allocations in one run: it has used up its addresses");
  next = base + size;
  used_ += size;

  Region& region = add(kind, base, std::move(name));
  region.allocate(size);
  if (mapped) {
    region.storage = {};
    region.data = mapped_bytes(base);
    // Beyond this much, pages cost nothing until they are touched.
    constexpr std::size_t most_garbage = 64 << 20;
    fill_with_garbage(region.data, std::min(size, most_garbage));
  }
  return &region;
}

Region& Memory::add_registered(Word base, std::size_t size, std::string name) {
  Region& region = add(RegionKind::registered, base, std::move(name));
  region.allocate(size);
  return region;
}

void Memory::release(Region& region) {
  if (region.is_mapped()) madvise(region.data, round_up(region.size, page_size()), MADV_REMOVE);
  if (region.kind == RegionKind::registered) {
    by_address_.erase(region.base);
  } else {
    used_ -= region.size;
  }
  region.release();
}

bool Memory::revive(Region& region) {
  if (region.size > capacity_ - used_) return false;
  used_ += region.size;
  region.allocate(region.size);
  region.freed = false;
  return true;
}

Region* Memory::nearest(Word address) {
  const auto after = by_address_.upper_bound(address);
  Region* below = after == by_address_.begin() ? nullptr : std::prev(after)->second;
  if (below != nullptr && address - below->base < below->size) return below;
  if (!device_window.holds(address) && !mapped_window.holds(address)) return nullptr;
  constexpr Word far = 1ULL << 36;
  const Word past_end = below == nullptr ? far : address - below->base - below->size;
  const Word before_start = after == by_address_.end() ? far : after->first - address;
  if (std::min(past_end, before_start) >= far) return nullptr;
  return past_end <= before_start ? below : after->second;
}

Region* Memory::find(Word address) {
  Region* region = nearest(address);
  return region != nullptr && !region->freed && region->holds(address, 1) ? region : nullptr;
}

std::vector<Region*> Memory::live_regions() {
  std::vector<Region*> live;
  for (Region& region : regions_) {
    if (!region.freed) live.push_back(&region);
  }
  return live;
}

void read_region(const Region& region, std::size_t offset, std::span<std::byte> bytes) {
  if (bytes.empty()) return;
  std::memcpy(bytes.data(), region.data + offset, bytes.size());
  if (region.is_mapped() || !region.validity.has_unwritten(offset, bytes.size())) return;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (region.validity.state(offset + at) == ByteState::unwritten)
      bytes[at] = static_cast<std::byte>(garbage_word >> ((offset + at) % 4 * 8));
  }
}

void write_region(Region& region, std::size_t offset, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  std::memcpy(region.data + offset, bytes.data(), bytes.size());
  region.validity.set(offset, bytes.size(), ByteState::defined);
}

void copy_region(Region& from, std::size_t from_offset, Region& to, std::size_t to_offset, std::size_t size) {
  if (size == 0) return;
  // The host's writes to mapped memory are not seen, so there every byte counts as defined.
  if (from.is_mapped() || to.is_mapped()) {
    if (&from != &to) read_region(from, from_offset, {to.data + to_offset, size});
    if (&from == &to) std::memmove(to.data + to_offset, from.data + from_offset, size);
    to.validity.set(to_offset, size, ByteState::defined);
    return;
  }
  std::memmove(to.data + to_offset, from.data + from_offset, size);
  to.validity.copy(from.validity, from_offset, to_offset, size);
}

std::string element_text(std::string_view name, std::int64_t offset, unsigned element_bytes) {
  if (element_bytes == 0 || offset % element_bytes != 0) return fmt::format("byte {} of {}", offset, name);
  if (contains(name, " ")) return fmt::format("element {} of {}", offset / element_bytes, name);
  return fmt::format("{}[{}]", name, offset / element_bytes);
}

std::string name_element(Finding& finding, const Region& region, std::int64_t offset, unsigned width) {
  const unsigned element_bytes = region.element_bytes != 0 ? region.element_bytes : width;
  finding.buffer = region.name;
  if (element_bytes != 0) finding.index = offset / element_bytes;
  return element_text(region.name, offset, element_bytes);
}

}  // namespace warpgrade::sim
