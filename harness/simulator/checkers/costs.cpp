// Counts what a kernel's work costs: bytes, sectors, bank conflicts, divergence and how evenly threads share
// it.
#include <algorithm>
#include <cstring>

#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/last_writers.hpp"

namespace warpgrade::sim {
namespace {

constexpr unsigned sector_bytes = 32;
constexpr unsigned bank_count = 32;
constexpr unsigned bank_bytes = 4;

struct BlockCosts {
  std::uint64_t global_load_bytes = 0;
};

struct WarpCosts {
  LaneCounts shared_words_loaded;
};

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
LANE_INLINE unsigned count_bank_conflicts(const Access& access) {
  const Span span = access.span;
  if (access.pattern == Pattern::contiguous) return 0;
  return span.highest / bank_bytes - span.lowest / bank_bytes < bank_count ? 0 : conflicts_by_phase(access);
}

[[gnu::noinline]] unsigned count_scattered_sectors(const Access& access) {
  Offsets sectors;
  return distinct_units(access.offsets, access.lanes, std::countr_zero(sector_bytes), sectors).size();
}

// The different 32-byte sectors that the lanes touch. Those that lie close together fit in a mask.
LANE_INLINE unsigned count_sectors(const Access& access) {
  const std::uint32_t first = access.span.lowest / sector_bytes;
  const std::uint32_t last = access.span.highest / sector_bytes;
  if (access.pattern != Pattern::scattered) return last - first + 1;
  if (last - first >= 32) {
    unsigned rises = 0;
    unsigned falls = 0;
    for (unsigned lane = 1; lane < warp_size; ++lane) {
      rises += only_if(access.offsets[lane] / sector_bytes > access.offsets[lane - 1] / sector_bytes, 1);
      falls += only_if(access.offsets[lane] / sector_bytes < access.offsets[lane - 1] / sector_bytes, 1);
    }
    return falls == 0 ? rises + 1 : count_scattered_sectors(access);
  }
  std::uint32_t touched = 0;
  for (const std::uint32_t offset : access.offsets) touched |= 1U << (offset / sector_bytes - first);
  return std::popcount(touched);
}

LANE_INLINE void count_global(const Access& access, unsigned bytes) {
  Warp& warp = access.warp;
  const unsigned sectors = count_sectors(access);
  warp.block.effects.work.global_sectors += sectors;
  if (access.instruction.role == Role::atomic)
    return warp.count(access.instruction, Counter::global_atomics, lane_count(access.lanes));
  const bool loads = !access.writes();
  if (loads) warp.block.state.get<BlockCosts>().global_load_bytes += bytes;
  warp.count(access.instruction, loads ? Counter::global_load_requests : Counter::global_store_requests, 1);
  warp.count(access.instruction, loads ? Counter::global_load_bytes : Counter::global_store_bytes, bytes);
  warp.count(access.instruction, loads ? Counter::global_load_sectors : Counter::global_store_sectors,
             sectors);
}

// The bytes that lanes load and that another thread wrote.
LANE_INLINE std::uint64_t count_exchanged_bytes(const Access& access) {
  const std::uint16_t* writers = last_writers(access);
  const unsigned first_thread = access.warp.first_thread;
  unsigned exchanged = 0;
  if (access.lanes == all_lanes && access.in_eights == Pattern::uniform) {
    for (unsigned first = 0; first < warp_size; first += 8)
      exchanged += writers[access.offsets[first] / 4] - (first_thread + first) < 8 ? 7 : 8;
    return std::uint64_t{exchanged} * access.width;
  }
  if (access.lanes == all_lanes && access.in_eights == Pattern::contiguous && access.width == 4) {
    using Eight [[gnu::vector_size(16)]] = std::int16_t;
    Eight foreign{};
    for (unsigned first = 0; first < warp_size; first += 8) {
      Eight row;
      std::memcpy(&row, writers + access.offsets[first] / 4, sizeof row);
      foreign -= row != Eight{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<std::int16_t>(first_thread + first);
    }
    for (unsigned lane = 0; lane < 8; ++lane) exchanged += foreign[lane];
    return std::uint64_t{exchanged} * access.width;
  }
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const unsigned writer = writers[access.offsets[lane] / 4];
    exchanged += only_if((writer != first_thread + lane) & ((access.lanes & lane_bits[lane]) != 0), 1);
  }
  return std::uint64_t{exchanged} * access.width;
}

LANE_INLINE void count_shared(const Access& access, unsigned bytes) {
  Warp& warp = access.warp;
  if (access.writes()) note_last_writers(access);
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
  if (!loads) return;
  warp.count(access.instruction, Counter::shared_exchanged_bytes, count_exchanged_bytes(access));
  const unsigned words = (access.width + bank_bytes - 1) / bank_bytes;
  warp.state.get<WarpCosts>().shared_words_loaded.add(access.lanes, warp.existing, words);
}

LANE_INLINE void count_by_region(const Access& access) {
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

template <typename Event, Counter counter>
void count_warps(const Event& event) {
  event.warp.count(event.instruction, counter, 1);
}

template <typename Event, Counter counter>
void count_lanes(const Event& event) {
  event.warp.count(event.instruction, counter, lane_count(event.lanes));
}

void count_imbalance(const BlockEnd& event) {
  Block& block = event.block;
  std::uint64_t most_instructions_run = 0;
  std::uint64_t most_loaded = 0;
  std::uint64_t all_loaded = 0;
  for (Warp& warp : block.warps()) {
    most_instructions_run = std::max(most_instructions_run, warp.instructions_run().most());
    const auto* costs = warp.state.find<WarpCosts>();
    if (costs == nullptr) continue;
    most_loaded = std::max(most_loaded, costs->shared_words_loaded.most());
    all_loaded += costs->shared_words_loaded.sum(warp.existing);
  }
  const std::uint64_t mean_loaded = all_loaded / block.launch.threads;
  Counters& counters = block.worker.tally.counters;
  counters.record(Counter::busiest_thread_instructions, static_cast<double>(most_instructions_run));
  counters.record(Counter::busiest_block_load_bytes,
                  static_cast<double>(block.state.get<BlockCosts>().global_load_bytes));
  counters.record(Counter::serial_shared_loads, static_cast<double>(most_loaded - mean_loaded));
}

}  // namespace

void subscribe_costs(Observers& observers) {
  observers.subscribe(fastest<count_by_region>());
  observers.subscribe(count_warps<Divergence, Counter::divergent_branches>);
  observers.subscribe(count_warps<BarrierArrival, Counter::barriers>);
  observers.subscribe(count_lanes<Shuffle, Counter::shuffles>);
  observers.subscribe(count_lanes<TextureFetch, Counter::texture_fetches>);
  observers.subscribe(count_imbalance);
}

}  // namespace warpgrade::sim
