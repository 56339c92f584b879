#include "sim/check/costs.hpp"

#include <algorithm>

#include "sim/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr unsigned sector_bytes = 32;
constexpr unsigned bank_count = 32;
constexpr unsigned bank_bytes = 4;

// The different values of offset >> shift, in order.
std::span<Word> distinct_units(const Lanes& offsets, Mask lanes, unsigned shift, Lanes& units) {
  std::size_t count = 0;
  bool ascending = true;
  for (const unsigned lane : EachLane(lanes)) {
    const Word unit = offsets[lane] >> shift;
    if (count > 0 && unit == units[count - 1]) continue;
    ascending &= count == 0 || unit > units[count - 1];
    units[count++] = unit;
  }
  if (ascending) return {units.data(), count};
  std::sort(units.data(), units.data() + count);
  return {units.data(), std::unique(units.data(), units.data() + count)};
}

// Lanes that read the same unit share it, so a pass serves one distinct unit in each group of banks.
unsigned passes_needed(const Lanes& offsets, Mask lanes, unsigned unit_bytes) {
  const unsigned shift = std::countr_zero(unit_bytes);
  const unsigned group_mask = bank_count * bank_bytes / unit_bytes - 1;
  Lanes units;
  for (const unsigned lane : EachLane(lanes))
    units[(offsets[lane] >> shift) & group_mask] = offsets[lane] >> shift;
  Word differences = 0;
  for (const unsigned lane : EachLane(lanes))
    differences |= units[(offsets[lane] >> shift) & group_mask] ^ (offsets[lane] >> shift);
  if (differences == 0) return 1;
  std::array<unsigned, bank_count> queued{};
  for (const Word unit : distinct_units(offsets, lanes, shift, units)) ++queued[unit & group_mask];
  return *std::ranges::max_element(queued);
}

void count_global(const Access& access, unsigned bytes) {
  Warp& warp = access.warp;
  const unsigned sectors = count_sectors(access.offsets, access.lanes);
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
  warp.count(access.instruction, Counter::shared_bank_conflicts,
             count_bank_conflicts(access.offsets, access.lanes, access.width));
  if (access.region->kind == RegionKind::dynamic_shared) {
    warp.count(access.instruction,
               loads ? Counter::dynamic_shared_load_bytes : Counter::dynamic_shared_store_bytes, bytes);
  }
  if (!loads) return;
  const unsigned words = (access.width + bank_bytes - 1) / bank_bytes;
  for (const unsigned lane : EachLane(access.lanes)) warp.shared_words_loaded[lane] += words;
}

}  // namespace

unsigned count_sectors(const Lanes& offsets, Mask lanes) {
  Lanes sectors;
  return distinct_units(offsets, lanes, std::countr_zero(sector_bytes), sectors).size();
}

unsigned count_bank_conflicts(const Lanes& offsets, Mask lanes, unsigned width) {
  // The banks deliver 128 bytes a pass, so wider accesses go by half or quarter warps.
  const unsigned unit_bytes = std::max(width, bank_bytes);
  const unsigned lanes_per_phase = bank_count * bank_bytes / unit_bytes;
  unsigned conflicts = 0;
  for (unsigned first = 0; first < warp_size; first += lanes_per_phase) {
    const Mask phase = lanes & static_cast<Mask>(low_bits(lanes_per_phase) << first);
    if (phase != 0) conflicts += passes_needed(offsets, phase, unit_bytes) - 1;
  }
  return conflicts;
}

void count_costs(const Access& access) {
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

}  // namespace warpgrade::sim
