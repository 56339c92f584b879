#include "judge/estimate/demand.hpp"

#include <map>
#include <numeric>

#include "judge/estimate/fitted.hpp"

namespace warpgrade {
namespace {

// As micro-benchmarks show them on Hopper. Other cards are taken to be alike.
constexpr double issues_per_cycle = 4;
constexpr double constant_pass_cycles = 2;
constexpr double barrier_latency = 14;
constexpr double barrier_cycles = 2;  // for each warp
constexpr double port_load_bytes = 64;
constexpr double port_store_bytes = 32;
constexpr double least_stored_sectors = 2;  // that a request costs
// A round of a compare-and-swap loop on shared memory: the passes that it takes, and how long.
constexpr double swap_passes = 5;
constexpr double swap_retry_passes = 12;
constexpr double swap_retry_cycles = 90;

double issued_to(const LineWork& line, Pipeline pipeline) {
  return line.issued[static_cast<std::size_t>(pipeline)];
}

Demand demand_on_multiprocessor(const LineWork& line, const CardDescription& card, double warps_in_block) {
  const auto cycles = [&](Pipeline pipeline, double lanes) { return 32 * issued_to(line, pipeline) / lanes; };
  const double pass = cache_line_size / card.l1_bytes;
  Demand demand;
  demand[Resource::issue_slots] = std::reduce(line.issued.begin(), line.issued.end()) / issues_per_cycle;
  // Integers are multiplied in the floating-point units.
  demand[Resource::fp32] = cycles(Pipeline::fp32, card.fp32_lanes) +
                           cycles(Pipeline::multiply, card.fp32_lanes) +
                           cycles(Pipeline::half, card.half_lanes);
  demand[Resource::integer] = cycles(Pipeline::integer, card.integer_lanes);
  demand[Resource::fp64] = cycles(Pipeline::fp64, card.fp64_lanes);
  demand[Resource::special_functions] = cycles(Pipeline::special, card.special_lanes);
  demand[Resource::tensor_cores] = line.tensor_work / card.tensor_flops;
  demand[Resource::constant_cache] = constant_pass_cycles * line.constant_passes;
  demand[Resource::shared_memory] = pass * line.shared_passes + line.barriers;
  demand[Resource::shared_atomics] = pass * (line.shared_atomic_passes + swap_passes * line.shared_swaps +
                                             (swap_retry_passes - swap_passes) * line.shared_swap_retries);
  demand[Resource::latency] = line.dependent_cycles +
                              2 * (line.shared_conflicts + line.shared_atomic_conflicts) +
                              swap_retry_cycles * line.shared_swap_retries +
                              line.barriers * (barrier_latency + barrier_cycles * warps_in_block);
  return demand;
}

// Updates of one segment take turns, so what counts is over how many segments a wave of blocks spreads them.
double atomic_turns(const ArrayUse& use, const GlobalTraffic& atomics, double wave_bytes,
                    const CardDescription& card) {
  const double of_address = use.has_float_atomics ? card.float_atomic_cycles : card.atomic_cycles;
  const double repeated = std::max(atomics.updates - atomics.sectors, 0.0);
  const double all = (atomics.updates - repeated) * card.atomic_cycles + repeated * of_address;
  return std::max({all / std::max(wave_bytes / segment_size, 1.0),
                   use.busiest_segment_updates * card.atomic_cycles,
                   use.busiest_address_updates * of_address});
}

// Loads that are in flight together, for which a warp waits as long as the slowest takes.
struct LoadBatch {
  double waits = 0;
  double l2_requests = 0;
  double dram_requests = 0;
  bool crosses_link = false;

  double latency(const CardDescription& card) const {
    constexpr double link_latency_us = 1.5;
    if (crosses_link) return link_latency_us * card.clock_mhz;
    const double to_l2 = std::min(l2_requests / waits, 1.0);
    const double to_dram = std::min(dram_requests / waits, 1.0);
    return card.l1_latency_cycles + to_l2 * (card.l2_latency_cycles - card.l1_latency_cycles) +
           to_dram * (fitted::dram_latency_in_use * card.dram_latency_cycles - card.l2_latency_cycles);
  }
};

void add_transfers(Demand& demand, const GlobalTraffic& traffic, const RoutedTraffic& routed,
                   const ArrayUse& use, const CardDescription& card) {
  const double l2_bytes = card.l2_bytes * card.multiprocessors;
  const double per_gb_per_s = card.clock_mhz / 1e3;
  const double least_sectors =
      traffic.kind == AccessKind::load ? fitted::least_sectors : least_stored_sectors;
  const double bytes = sector_size * std::max(routed.l2_sectors, least_sectors * routed.l2_lines);
  const double passes =
      traffic.passes +
      (traffic.kind == AccessKind::load ? fitted::fill_passes * (routed.l2_lines + routed.l2_sectors) : 0);
  demand[Resource::l1_cache] += passes * cache_line_size / card.l1_bytes;
  demand.port_cycles += bytes / (traffic.kind == AccessKind::load ? port_load_bytes : port_store_bytes);
  if (use.on_host) {
    demand[Resource::host_link] += bytes * per_gb_per_s / card.pinned_gb_per_s;
    return;
  }
  if (traffic.kind == AccessKind::load) demand[Resource::l2_cache] += bytes / l2_bytes;
  if (traffic.kind == AccessKind::store)
    demand[Resource::l2_cache] += bytes / (l2_bytes * card.l2_store_share);
  const double scattered = routed.scattered_bytes * (1 / card.dram_scattered_share - 1);
  demand[Resource::dram] += (routed.dram_bytes + scattered) * per_gb_per_s / card.dram_gb_per_s;
  demand.dram_bytes += routed.dram_bytes;
}

}  // namespace

Demand& Demand::operator+=(const Demand& other) {
  for (std::size_t index = 0; index < cycles.size(); ++index) cycles[index] += other.cycles[index];
  port_cycles += other.port_cycles;
  memory_waits += other.memory_waits;
  dram_bytes += other.dram_bytes;
  return *this;
}

std::vector<Demand> demands_of_lines(const LaunchProfile& launch, const CardDescription& card,
                                     const Residency& residency, const Caches& caches) {
  std::vector<Demand> demands;
  std::map<std::size_t, LoadBatch> batches;
  std::vector<GlobalTraffic> atomics(launch.arrays.size());
  for (const LineWork& line : launch.lines) {
    Demand& demand = demands.emplace_back(demand_on_multiprocessor(line, card, residency.warps_in_block));
    for (const GlobalTraffic& traffic : line.traffic) {
      const RoutedTraffic routed = caches.route(traffic);
      add_transfers(demand, traffic, routed, launch.arrays[traffic.array], card);
      if (traffic.updates > 0) atomics[traffic.array] += traffic;
      if (traffic.kind == AccessKind::store || (traffic.kind == AccessKind::atomic && traffic.waits == 0))
        continue;
      LoadBatch& batch = batches[traffic.batch];
      batch.waits += traffic.waits;
      batch.l2_requests += routed.l2_requests;
      batch.dram_requests += routed.dram_requests;
      batch.crosses_link |= launch.arrays[traffic.array].on_host;
    }
  }
  const double update_cycles = sector_size / (card.l2_bytes * card.multiprocessors * card.l2_atomic_share);
  for (std::size_t index = 0; index < demands.size(); ++index) {
    Demand& demand = demands[index];
    for (const GlobalTraffic& traffic : launch.lines[index].traffic) {
      if (traffic.waits > 0 && batches[traffic.batch].waits > 0)
        demand.memory_waits += traffic.waits * batches[traffic.batch].latency(card);
      if (traffic.kind != AccessKind::store)
        demand[Resource::latency] += fitted::pass_delay * std::max(traffic.passes - traffic.requests, 0.0);
      if (traffic.updates == 0) continue;
      const GlobalTraffic& all = atomics[traffic.array];
      const double turns = atomic_turns(launch.arrays[traffic.array], all,
                                        caches.footprint(traffic.array, residency.wave), card);
      demand[Resource::global_atomics] += traffic.updates * std::max(update_cycles, turns / all.updates);
    }
    demand[Resource::latency] += demand.memory_waits;
  }
  return demands;
}

}  // namespace warpgrade
