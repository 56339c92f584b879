// A wave of blocks takes as long as its busiest resource needs, or as one block needs alone.
#include "judge/estimate/duration.hpp"

#include <numeric>

#include "judge/estimate/fitted.hpp"

namespace warpgrade {
namespace {

// Resources that work side by side, or share one way in, with the cycles that each needs in a wave.
struct Limit {
  std::vector<std::pair<Resource, double>> parts;
  double cycles = 0;
};

double norm_of(std::initializer_list<double> values, double exponent) {
  double sum = 0;
  for (const double value : values) sum += std::pow(value, exponent);
  return std::pow(sum, 1 / exponent);
}

class WaveModel {
 public:
  WaveModel(const LaunchProfile& launch, const CardDescription& card, const Residency& residency,
            const Demand& total)
      : launch_(launch), card_(card), residency_(residency), total_(total) {}

  // Adds `count` waves of `blocks`, of which the busiest multiprocessor has `resident`.
  void add_waves(double count, double blocks, double resident,
                 std::array<double, resource_count>& cycles) const {
    if (count <= 0 || blocks <= 0) return;
    const double own = resident / launch_.blocks();
    const double all = blocks / launch_.blocks();
    const double l2 = std::max(all * total_[Resource::l2_cache], own * total_.port_cycles);
    std::array limits = {
        arithmetic(resident),
        sum_of({Resource::l1_cache, Resource::shared_memory, Resource::shared_atomics}, own),
        sum_of({Resource::constant_cache}, own),
        Limit{{{Resource::l2_cache, l2}}, l2},
        sum_of({Resource::dram}, all),
        sum_of({Resource::host_link}, all),
        sum_of({Resource::global_atomics}, all),
        single(Resource::block_starts, blocks * card_.block_start_cycles),
        single(Resource::latency, block_alone()),
    };
    double sum = 0;
    for (const Limit& limit : limits) sum += std::pow(limit.cycles, fitted::overlap_of_parts);
    const double wave = std::pow(sum, 1 / fitted::overlap_of_parts);
    // With most warps resident and another part busy, that part is what they wait for.
    const Limit& busiest = *std::ranges::max_element(limits.begin(), limits.end() - 1, {}, &Limit::cycles);
    if (resident * residency_.warps_in_block >= 0.7 * card_.resident_warps && busiest.cycles >= 0.4 * wave)
      limits.back().parts = busiest.parts;
    for (const Limit& limit : limits) {
      double parts = 0;
      for (const auto& part : limit.parts) parts += part.second;
      if (parts <= 0) continue;
      const double blame = count * wave * std::pow(limit.cycles, fitted::overlap_of_parts) / sum;
      for (const auto& [resource, part] : limit.parts)
        cycles[static_cast<std::size_t>(resource)] += blame * part / parts;
    }
  }

  double block_alone() const {
    const double warps = launch_.blocks() * residency_.warps_in_block;
    // The warp that runs most instructions makes only somewhat more requests than the others.
    const double waiting = std::sqrt(launch_.slowest_warp) * total_.memory_waits / warps;
    const double working = launch_.slowest_warp * (total_[Resource::latency] - total_.memory_waits) / warps;
    // Warps that start together or meet at barriers all wait at the same time, and then all compete.
    double barriers = 0;
    double waits = 0;
    for (const LineWork& line : launch_.lines) {
      barriers += line.barriers;
      for (const GlobalTraffic& traffic : line.traffic) waits += traffic.waits;
    }
    const double in_step = std::min((barriers + warps) / std::max(waits, 1.0), 1.0);
    const double own = 1 / launch_.blocks();
    const double busy =
        std::max(arithmetic(1).cycles,
                 sum_of({Resource::l1_cache, Resource::shared_memory, Resource::shared_atomics}, own).cycles);
    return card_.block_turnaround_cycles + waiting +
           fitted::burst_delay * in_step * own * total_.port_cycles +
           norm_of({working, in_step * busy}, fitted::overlap_of_parts);
  }

 private:
  static Limit single(Resource resource, double cycles) { return {{{resource, cycles}}, cycles}; }

  Limit sum_of(std::initializer_list<Resource> resources, double share) const {
    Limit limit;
    for (const Resource resource : resources) {
      limit.parts.emplace_back(resource, share * total_[resource]);
      limit.cycles += share * total_[resource];
    }
    return limit;
  }

  // Each warp stays with one of four schedulers, which has a quarter of the units.
  Limit arithmetic(double resident) const {
    const double warps = resident * residency_.warps_in_block;
    const double share = resident / launch_.blocks() * 4 * std::ceil(warps / 4) / warps;
    Resource busiest = Resource::fp32;
    for (const Resource unit :
         {Resource::integer, Resource::fp64, Resource::special_functions, Resource::tensor_cores}) {
      if (total_[unit] > total_[busiest]) busiest = unit;
    }
    const double issue = total_[Resource::issue_slots];
    const double cycles = share * norm_of({issue, total_[busiest]}, fitted::overlap_of_units);
    return {{{total_[busiest] >= 0.8 * issue ? busiest : Resource::issue_slots, cycles}}, cycles};
  }

  const LaunchProfile& launch_;
  const CardDescription& card_;
  const Residency& residency_;
  const Demand& total_;
};

}  // namespace

LaunchDuration predict_duration(const LaunchProfile& launch, const CardDescription& card) {
  const Residency residency(launch, card);
  const Caches caches(launch, card, residency);
  LaunchDuration duration{.lines = demands_of_lines(launch, card, residency, caches),
                          .bytes_touched = caches.footprint(launch.blocks())};
  for (const Demand& line : duration.lines) duration.total += line;
  const WaveModel model(launch, card, residency, duration.total);
  std::array<double, resource_count> cycles{};
  const double full_waves = std::floor(launch.blocks() / residency.wave);
  const double tail = launch.blocks() - full_waves * residency.wave;
  model.add_waves(full_waves, residency.wave, residency.resident, cycles);
  model.add_waves(1, tail, std::ceil(tail / card.multiprocessors), cycles);
  // The launch is not over before its longest block is.
  cycles[static_cast<std::size_t>(Resource::latency)] +=
      std::max(launch.slowest_block * model.block_alone() - std::reduce(cycles.begin(), cycles.end()), 0.0);
  for (std::size_t index = 0; index < resource_count; ++index)
    duration.ms_by_resource[index] = cycles[index] / card.clock_mhz / 1e3;
  // The host prepares the next launch while this one runs, which hides about half of its cost.
  const double working = std::reduce(duration.ms_by_resource.begin(), duration.ms_by_resource.end());
  duration.ms_by_resource[static_cast<std::size_t>(Resource::launch_overhead)] =
      std::max(card.launch_us / 1e3 - working, card.launch_us / 2e3);
  duration.ms = std::reduce(duration.ms_by_resource.begin(), duration.ms_by_resource.end());
  return duration;
}

}  // namespace warpgrade
