#include "judge/estimate/caches.hpp"

#include "judge/estimate/fitted.hpp"

namespace warpgrade {
namespace {

// The chance that a line is gone when others have since filled that share of the cache. Replacement is not
// exactly by age, so it rises gradually.
double chance_of_eviction(double filled) {
  return std::clamp(0.5 + fitted::eviction_slope * std::log2(std::max(filled, 1e-9)), 0.0, 1.0);
}

double chance_of_any(double each, double tries) {
  return 1 - std::pow(1 - std::clamp(each, 0.0, 1.0), std::max(tries, 1.0));
}

}  // namespace

Caches::Caches(const LaunchProfile& launch, const CardDescription& card, const Residency& residency)
    : launch_(launch), residency_(residency), l2_bytes_(card.l2_mb * (1 << 20)) {
  std::vector<std::array<double, 2>> read_and_written(launch.arrays.size());
  for (const LineWork& line : launch.lines) {
    for (const GlobalTraffic& traffic : line.traffic)
      read_and_written.at(traffic.array)[traffic.kind == AccessKind::load ? 0 : 1] += traffic.new_bursts;
  }
  for (const auto& [read, written] : read_and_written)
    block_footprints_.push_back(std::max(read, written) * burst_size / launch.blocks());
  double beyond = launch.blocks() + 1;
  for (int step = 0; step < 24; ++step) {
    const double middle = std::sqrt(window_ * beyond);
    (footprint(middle) <= l2_bytes_ ? window_ : beyond) = middle;
  }
  // Blocks that run at the same time also go through their data at about the same time.
  window_ = std::clamp(window_, residency.wave, launch.blocks());
  cold_ = std::clamp(footprint(launch.blocks()) / l2_bytes_ - 1, 0.0, 1.0);
}

double Caches::footprint(std::size_t array, double blocks) const {
  const ArrayUse& use = launch_.arrays[array];
  // A stack's place is used again by the next block.
  if (use.is_local) return use.block_bytes * std::min(blocks, residency_.wave);
  double bytes = block_footprints_[array];
  double left = blocks;
  for (std::size_t axis = 0; axis < use.overlap.size(); ++axis) {
    const double along = std::clamp<double>(left, 1, launch_.grid[axis]);
    bytes *= 1 + (along - 1) * (1 - use.overlap[axis]);
    left /= launch_.grid[axis];
  }
  // A flat grid may share data with distant blocks, as it moves through the array.
  const bool is_flat = launch_.grid[0] == launch_.blocks();
  const double reach =
      is_flat ? use.block_bytes + (use.bytes - use.block_bytes) * blocks / launch_.blocks() : use.bytes;
  return std::min(bytes, std::max(reach + burst_size, block_footprints_[array]));
}

double Caches::footprint(double blocks) const {
  double bytes = 0;
  for (std::size_t array = 0; array < launch_.arrays.size(); ++array) bytes += footprint(array, blocks);
  return bytes;
}

RoutedTraffic Caches::route(const GlobalTraffic& traffic) const {
  if (traffic.sectors <= 0 || traffic.requests <= 0) return {};
  const ArrayUse& use = launch_.arrays[traffic.array];
  const bool loads = traffic.kind == AccessKind::load;
  const double irregular = traffic.irregular / traffic.sectors;
  const double own = std::max(block_footprints_[traffic.array], 1.0);

  // What the block comes back to may have left the L1 cache, or both.
  const double wave_share =
      footprint(traffic.array, residency_.wave) / std::max(own, use.is_local ? use.block_bytes : 0);
  double gone_from_l1 = 0;
  double gone_from_l2 = 0;
  for (std::size_t bucket = 0; bucket < traffic.reuse.size(); ++bucket) {
    const double distance = std::exp2(static_cast<double>(bucket) + 0.5) * cache_line_size;
    gone_from_l1 += traffic.reuse[bucket] * chance_of_eviction(distance * residency_.resident /
                                                               residency_.l1_bytes / fitted::l1_reach);
    gone_from_l2 +=
        traffic.reuse[bucket] * chance_of_eviction(distance * wave_share / l2_bytes_ / fitted::l2_reach);
  }
  gone_from_l2 *= cold_;

  // What is new to the block, another on its multiprocessor may have loaded, if they all use a small table.
  const double kept_in_l1 =
      use.is_local ? 0 : std::min(residency_.l1_bytes / 2 / std::max(use.bytes, 1.0), 1.0);
  const double first_in_l1 = std::min(std::max(use.bytes, own) / (own * residency_.busiest), 1.0);
  const double new_to_l1 = std::max(1 - kept_in_l1, first_in_l1);

  // And other blocks may have brought it into the L2 cache, unless they gather from all over a large array.
  const double shared = use.is_local ? 0 : std::min(footprint(traffic.array, window_) / (own * window_), 1.0);
  const double by_chance =
      (1 - std::ranges::max(use.overlap)) * std::max(1 - l2_bytes_ / std::max(use.block_bytes, 1.0), 0.0);
  const double new_to_l2 = cold_ * std::max(shared, irregular * by_chance);

  RoutedTraffic routed{
      .l2_sectors = traffic.sectors, .l2_lines = traffic.cache_lines, .l2_requests = traffic.requests};
  const double lines_in_request = traffic.cache_lines / traffic.requests;
  if (loads) {
    const double lost = gone_from_l1 / traffic.sectors;
    routed.l2_sectors = new_to_l1 * traffic.new_sectors + gone_from_l1;
    routed.l2_lines = new_to_l1 * traffic.new_lines + lost * traffic.cache_lines;
    routed.l2_requests = std::min(traffic.cold_requests * chance_of_any(new_to_l1, lines_in_request) +
                                      traffic.requests * chance_of_any(lost, lines_in_request),
                                  traffic.requests);
  }
  routed.dram_bytes = new_to_l2 * traffic.new_bursts * burst_size + gone_from_l2 * sector_size;
  // To change a part of a sector, the cache must read the rest.
  const bool is_partial = traffic.bytes < traffic.sectors * sector_size / 2;
  if (traffic.kind == AccessKind::atomic) routed.dram_bytes *= 2;
  if (traffic.kind == AccessKind::store && is_partial) routed.dram_bytes *= 1 + irregular;
  routed.scattered_bytes =
      routed.dram_bytes * irregular * (1 - use.overlap[0]) * std::min(use.block_bytes / l2_bytes_, 1.0);
  const double first_touches = traffic.new_bursts / std::max(traffic.new_sectors, 1e-9);
  const double in_request = traffic.new_lines / std::max(traffic.cold_requests, 1e-9);
  routed.dram_requests = std::min(
      traffic.cold_requests * chance_of_any(new_to_l2 * std::min(2 * first_touches, 1.0), in_request) +
          traffic.requests * chance_of_any(gone_from_l2 / traffic.sectors, lines_in_request),
      routed.l2_requests);
  return routed;
}

}  // namespace warpgrade
