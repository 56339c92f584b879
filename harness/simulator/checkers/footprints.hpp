// Exactly which bytes the operations of a run have read and written, and at which lines.
// Races between streams, and between the host and work in flight, are judged on these.
#pragma once

#include <compare>
#include <map>
#include <span>

#include "simulator/checkers/byte_set.hpp"
#include "simulator/decoder/instruction.hpp"
#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

// A line's way of using memory.
struct UseSite {
  bool writes = false;
  LocationId location = unknown_location;
  Strength strength = Strength::plain;
  bool keeps_value = false;  // it stores what the bytes hold already
  std::uint8_t element_bytes = 0;
  std::uint32_t children_issued = 0;  // by the kernel, so far

  auto operator<=>(const UseSite&) const = default;
};

// The bytes of one page that one operation has used at one site.
struct PageUse {
  const Operation* operation = nullptr;
  UseSite site;
  ByteSet bytes;

  // `later` has run after it, and has this clock.
  bool precedes(const Operation& later, const VectorClock& clock) const;
};

// Calls `visit(page, begin, end)` for each page of a range, with offsets into that page.
template <typename Visit>
void for_each_page(std::size_t begin, std::size_t end, Visit visit) {
  while (begin < end) {
    const std::size_t page = begin / ByteSet::page_bytes;
    const std::size_t start = page * ByteSet::page_bytes;
    const std::size_t stop = std::min(end, start + ByteSet::page_bytes);
    visit(page, static_cast<unsigned>(begin - start), static_cast<unsigned>(stop - start));
    begin = stop;
  }
}

// It lives in the device's `state`, and changes only between the blocks of launches.
class FootprintTable {
 public:
  // The oldest first. A use is dropped once a later one stands for it.
  std::span<const PageUse> uses_of(const Region& region, std::size_t page) const;
  bool has_uses(const Region& region) const { return pages_.contains(&region); }

  // Drops the earlier uses of the bytes that this one stands for: whatever races with those races with it.
  void supersede(const Region& region, std::size_t page, const PageUse& use, const VectorClock& clock);
  void add(const Region& region, std::size_t page, PageUse use);

  // Once set, work in the default stream is recorded too.
  bool has_concurrent_work = false;

 private:
  std::map<const Region*, std::vector<std::vector<PageUse>>> pages_;
  std::size_t next_sweep_ = 16;  // with so many regions, the freed ones are forgotten
};

}  // namespace warpgrade::sim
