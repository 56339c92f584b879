#include "simulator/checkers/costs.hpp"

#include <algorithm>

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr unsigned sector_bytes = 32;
constexpr unsigned bank_count = 32;
constexpr unsigned bank_bytes = 4;

// The different values of offset >> shift, in order.
std::span<std::uint32_t> distinct_units(const Offsets& offsets, Mask lanes, unsigned shift, Offsets& units) {
  std::uint32_t* end = units.data();
  for (const unsigned lane : EachLane(lanes)) {
    if (end == units.data() || end[-1] != offsets[lane] >> shift) *end++ = offsets[lane] >> shift;
  }
  if (std::is_sorted(units.data(), end)) return {units.data(), end};
  std::sort(units.data(), end);
  return {units.data(), std::unique(units.data(), end)};
}

// Lanes that read the same unit share it, so a pass serves one distinct unit in each group of banks.
unsigned passes_needed(const Offsets& offsets, Mask lanes, unsigned unit_bytes) {
  const unsigned shift = std::countr_zero(unit_bytes);
  const unsigned group_mask = bank_count * bank_bytes / unit_bytes - 1;
  Offsets units;
  for (const unsigned lane : EachLane(lanes))
    units[(offsets[lane] >> shift) & group_mask] = offsets[lane] >> shift;
  std::uint32_t differences = 0;
  for (const unsigned lane : EachLane(lanes))
    differences |= units[(offsets[lane] >> shift) & group_mask] ^ (offsets[lane] >> shift);
  if (differences == 0) return 1;
  std::array<unsigned, bank_count> queued{};
  for (const std::uint32_t unit : distinct_units(offsets, lanes, shift, units)) ++queued[unit & group_mask];
  return *std::ranges::max_element(queued);
}

// The banks deliver 128 bytes a pass, so wider accesses go by half or quarter warps.
[[gnu::noinline]] unsigned conflicts_by_phase(const Access& access) {
  const unsigned unit_bytes = std::max(access.width, bank_bytes);
  const unsigned lanes_per_phase = bank_count * bank_bytes / unit_bytes;
  unsigned conflicts = 0;
  for (unsigned first = 0; first < warp_size; first += lanes_per_phase) {
    const Mask phase = access.lanes & static_cast<Mask>(low_bits(lanes_per_phase) << first);
    if (phase != 0) conflicts += passes_needed(access.offsets, phase, unit_bytes) - 1;
  }
  return conflicts;
}

// The passes over shared memory beyond the one that each phase needs.
unsigned count_bank_conflicts(const Access& access) {
  const Span span = span_of(access.offsets);
  return span.highest / bank_bytes - span.lowest / bank_bytes < bank_count ? 0 : conflicts_by_phase(access);
}

[[gnu::noinline]] unsigned count_scattered_sectors(const Access& access) {
  Offsets sectors;
  return distinct_units(access.offsets, access.lanes, std::countr_zero(sector_bytes), sectors).size();
}

// The different 32-byte sectors that the lanes touch. Those that lie close together fit in a mask.
unsigned count_sectors(const Access& access) {
  const Span span = span_of(access.offsets);
  const std::uint32_t first = span.lowest / sector_bytes;
  if (span.highest / sector_bytes - first >= 32) return count_scattered_sectors(access);
  std::uint32_t touched = 0;
  for (const std::uint32_t offset : access.offsets) touched |= 1U << (offset / sector_bytes - first);
  return std::popcount(touched);
}

void count_global(const Access& access, unsigned bytes) {
  Warp& warp = access.warp;
  const unsigned sectors = count_sectors(access);
  warp.launch.global_sectors += sectors;
  if (access.instruction.role == Role::atomic)
    return warp.count(access.instruction, Counter::global_atomics, lane_count(access.lanes));
  const bool loads = !access.writes();
  if (loads) warp.block.global_load_bytes += bytes;
  warp.count(access.instruction, loads ? Counter::global_load_requests : Counter::global_store_requests, 1);
  warp.count(access.instruction, loads ? Counter::global_load_bytes : Counter::global_store_bytes, bytes);
  warp.count(access.instruction, loads ? Counter::global_load_sectors : Counter::global_store_sectors,
             sectors);
}

void count_shared(const Access& access, unsigned bytes) {
  Warp& warp = access.warp;
  if (access.instruction.role == Role::atomic)
    return warp.count(access.instruction, Counter::shared_atomics, lane_count(access.lanes));
  const bool loads = !access.writes();
  warp.count(access.instruction, loads ? Counter::shared_load_requests : Counter::shared_store_requests, 1);
  warp.count(access.instruction, loads ? Counter::shared_load_bytes : Counter::shared_store_bytes, bytes);
  warp.count(access.instruction, Counter::shared_bank_conflicts, count_bank_conflicts(access));
  if (access.region->kind == RegionKind::dynamic_shared) {
    warp.count(access.instruction,
               loads ? Counter::dynamic_shared_load_bytes : Counter::dynamic_shared_store_bytes, bytes);
  }
  if (loads) warp.count_shared_words(access.lanes, (access.width + bank_bytes - 1) / bank_bytes);
}

void count_by_region(const Access& access) {
  const Region& region = *access.region;
  const unsigned bytes = access.width * lane_count(access.lanes);
  if (region.is_shared()) {
    count_shared(access, bytes);
  } else if (region.is_global()) {
    count_global(access, bytes);
  } else if (region.kind == RegionKind::constant) {
    access.warp.count(access.instruction, Counter::constant_load_bytes, bytes);
  } else if (region.kind == RegionKind::local && !access.instruction.flag) {
    access.warp.count(access.instruction,
                      access.writes() ? Counter::local_store_bytes : Counter::local_load_bytes, bytes);
  }
}

}  // namespace

void count_costs(const Access& access) {
  fastest<count_by_region>()(access);
}

}  // namespace warpgrade::sim
