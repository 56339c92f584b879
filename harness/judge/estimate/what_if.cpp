#include "judge/estimate/what_if.hpp"

#include <numeric>
#include <utility>

#include "judge/estimate/duration.hpp"

namespace warpgrade {
namespace {

// An edit gives WhatIf::figure, or nothing if the code has no such weakness.
using Figure = std::optional<double>;

double all_issued(const LineWork& line) {
  return std::reduce(line.issued.begin(), line.issued.end());
}

// Lanes that share a few addresses use little of a sector too, but that is a broadcast and no waste.
bool is_uncoalesced(const GlobalTraffic& traffic) {
  return traffic.sectors >= 4 * traffic.requests && traffic.bytes <= 0.55 * traffic.sectors * sector_size;
}

// The index that scatters a line's loads mostly scatters its stores too, so both are changed.
template <AccessKind kind>
Figure coalesce_line(LaunchProfile& launch, LineWork& line) {
  double bytes = 0;
  double sectors = 0;
  for (GlobalTraffic& traffic : line.traffic) {
    const ArrayUse& use = launch.arrays[traffic.array];
    if (traffic.kind == AccessKind::atomic || use.is_local || !is_uncoalesced(traffic)) continue;
    if (kind == AccessKind::store && traffic.kind == AccessKind::load) return std::nullopt;
    bytes += traffic.kind == kind ? traffic.bytes : 0;
    sectors += traffic.kind == kind ? traffic.sectors : 0;
    const double needed = std::max(traffic.bytes / sector_size, traffic.requests);
    const double fresh = std::min(traffic.new_sectors, needed);
    const double again = traffic.sectors - traffic.new_sectors;
    // The block's data stays the same, but it is used up at once and need not stay in the cache as long.
    const auto shorter = static_cast<std::size_t>(std::log2(traffic.cache_lines / traffic.requests));
    std::vector<double> reuse(traffic.reuse.size());
    for (std::size_t bucket = 0; bucket < reuse.size() && again > 0; ++bucket)
      reuse[bucket - std::min(bucket, shorter)] += traffic.reuse[bucket] * (needed - fresh) / again;
    traffic.reuse = reuse;
    // What neighbouring blocks share, DRAM moves only once already.
    traffic.new_bursts *=
        std::max(std::min(fresh / 2 / std::max(traffic.new_bursts, 1.0), 1.0), std::ranges::max(use.overlap));
    traffic.sectors = needed;
    traffic.new_sectors = fresh;
    traffic.cache_lines = std::max(needed / 4, traffic.requests);
    traffic.passes = std::min(traffic.passes, traffic.cache_lines);
    traffic.new_lines = traffic.cache_lines * fresh / needed;
    traffic.cold_requests = std::min(traffic.requests, std::max(traffic.cold_requests, traffic.new_lines));
    traffic.irregular = 0;
  }
  return sectors > 0 ? Figure(bytes / sectors) : std::nullopt;
}

Figure remove_conflicts(LaunchProfile& /*launch*/, LineWork& line) {
  const double needed = line.shared_passes - line.shared_conflicts;
  if (needed <= 0 || line.shared_conflicts < needed / 4) return std::nullopt;
  const double ways = line.shared_passes / needed;
  line.shared_passes = needed;
  line.shared_conflicts = 0;
  return ways;
}

// Each block combines its updates of an address, and makes one.
Figure combine_atomics(LaunchProfile& launch, LineWork& line) {
  double busiest = 0;
  for (GlobalTraffic& traffic : line.traffic) {
    if (traffic.updates <= 0) continue;
    ArrayUse& use = launch.arrays[traffic.array];
    const double left = std::clamp(traffic.new_sectors / traffic.updates, 1e-9, 1.0);
    busiest = std::max({busiest, use.busiest_address_updates, 1.0});
    use.busiest_address_updates = std::min(use.busiest_address_updates, launch.blocks());
    use.busiest_segment_updates *= left;
    for (double* count : {&traffic.updates, &traffic.sectors, &traffic.cache_lines, &traffic.waits})
      *count *= left;
  }
  if (const double retries = line.shared_swap_retries + line.shared_atomic_conflicts;
      busiest == 0 && retries > 0) {
    busiest = (line.shared_swaps + line.shared_atomic_passes) / launch.blocks();
    line.shared_swaps -= std::exchange(line.shared_swap_retries, 0);
    line.shared_atomic_passes -= std::exchange(line.shared_atomic_conflicts, 0);
  }
  return busiest > 1 ? Figure(busiest) : std::nullopt;
}

Figure use_floats(LaunchProfile& /*launch*/, LineWork& line) {
  if (line.double_flops <= 0) return std::nullopt;
  const double share = line.double_flops / (line.double_flops + line.flops);
  line.issued[static_cast<std::size_t>(Pipeline::fp32)] +=
      std::exchange(line.issued[static_cast<std::size_t>(Pipeline::fp64)], 0);
  return share;
}

Figure use_registers(LaunchProfile& launch, LineWork& line) {
  const auto is_local = [&](const GlobalTraffic& traffic) { return launch.arrays[traffic.array].is_local; };
  double bytes = 0;
  for (const GlobalTraffic& traffic : line.traffic) bytes += is_local(traffic) ? traffic.bytes : 0;
  // An array leaves local memory only as a whole.
  for (LineWork& any : launch.lines) std::erase_if(any.traffic, is_local);
  return bytes > 0 ? Figure(bytes) : std::nullopt;
}

// The branch that parts the lanes is on another line than the work, so all lines are changed.
Figure join_lanes(LaunchProfile& launch, LineWork& line) {
  const double existing = launch.threads / std::ceil(launch.threads / 32.0);
  const auto active = [&](const LineWork& any) { return any.active_lanes / std::max(all_issued(any), 1e-9); };
  const double lanes = active(line);
  if (lanes <= 0 || lanes > 0.6 * existing) return std::nullopt;
  for (LineWork& any : launch.lines) {
    const double share = std::min(active(any) / existing, 1.0);
    for (double& count : any.issued) count *= share;
    any.dependent_cycles *= share;
  }
  return lanes;
}

constexpr unsigned usual_threads = 256;

// Makes each block that many times as large.
void regroup(LaunchProfile& launch, double factor) {
  const double blocks = std::max(launch.blocks() / factor, 1.0);
  const auto longest = std::ranges::max_element(launch.grid);
  *longest = static_cast<unsigned>(std::clamp(std::round(*longest / factor), 1.0, 2e9));
  launch.slowest_block = std::min(launch.slowest_block, blocks);
}

Figure enlarge_blocks(LaunchProfile& launch, const CardDescription& /*card*/) {
  if (launch.threads > usual_threads / 4 || launch.threads == 0) return std::nullopt;
  const double threads = launch.threads;
  const double factor = std::min<double>(usual_threads / threads, std::ranges::max(launch.grid));
  const double fuller = std::ceil(threads * factor / 32) / (factor * std::ceil(threads / 32));
  regroup(launch, factor);
  launch.threads = static_cast<unsigned>(threads * factor);
  for (LineWork& line : launch.lines) {
    const std::vector<GlobalTraffic> traffic = std::exchange(line.traffic, {});
    line *= fuller;
    line.traffic = traffic;
    for (GlobalTraffic& part : line.traffic) {
      const double fewer = std::max(fuller, part.bytes / sector_size / std::max(part.sectors, 1e-9));
      for (double* count : {&part.requests, &part.cold_requests, &part.waits, &part.passes}) *count *= fuller;
      for (double* count : {&part.sectors, &part.new_sectors, &part.cache_lines, &part.new_lines})
        *count *= fewer;
    }
  }
  return threads;
}

Figure add_blocks(LaunchProfile& launch, const CardDescription& card) {
  const Residency residency(launch, card);
  const double blocks = launch.blocks();
  const double factor = card.multiprocessors * card.resident_warps / (blocks * residency.warps_in_block);
  if (factor < 2) return std::nullopt;
  regroup(launch, 1 / factor);
  for (ArrayUse& use : launch.arrays) use.bytes *= use.is_local ? factor : 1;
  return blocks;
}

Figure free_room(LaunchProfile& launch, const CardDescription& card) {
  const Residency before(launch, card);
  launch.registers = launch.shared_bytes = 0;
  const double occupancy = before.resident * before.warps_in_block / card.resident_warps;
  // A kernel that keeps tiles in registers does well on few warps, and could not have more.
  return occupancy <= 0.2 && Residency(launch, card).resident >= 2 * before.resident ? Figure(occupancy)
                                                                                     : std::nullopt;
}

constexpr auto line_edits = std::to_array<std::pair<Change, Figure (*)(LaunchProfile&, LineWork&)>>({
    {Change::coalesce, coalesce_line<AccessKind::load>},
    {Change::coalesce_stores, coalesce_line<AccessKind::store>},
    {Change::avoid_bank_conflicts, remove_conflicts},
    {Change::spread_atomics, combine_atomics},
    {Change::single_precision, use_floats},
    {Change::avoid_divergence, join_lanes},
    {Change::keep_in_registers, use_registers},
});

constexpr auto launch_edits =
    std::to_array<std::pair<Change, Figure (*)(LaunchProfile&, const CardDescription&)>>({
        {Change::larger_blocks, enlarge_blocks},
        {Change::more_blocks, add_blocks},
        {Change::raise_occupancy, free_room},
    });

}  // namespace

std::vector<WhatIf> find_what_ifs(const LaunchProfile& launch, const CardDescription& card, double ms,
                                  const std::vector<std::size_t>& dearest) {
  constexpr double worth_saying = 0.9;
  std::vector<WhatIf> found;
  const auto consider = [&](WhatIf what_if, const LaunchProfile& changed) {
    what_if.ms = predict_duration(changed, card).ms;
    if (what_if.ms < worth_saying * ms) found.push_back(std::move(what_if));
  };
  for (const auto& [change, edit] : line_edits) {
    const bool changes_all_lines = change == Change::avoid_divergence || change == Change::keep_in_registers;
    for (const std::size_t index : dearest) {
      LaunchProfile changed = launch;
      LineWork& line = changed.lines[index];
      const Figure figure = edit(changed, line);
      if (!figure) continue;
      consider({change, line.file, line.line, *figure}, changed);
      if (changes_all_lines) break;
    }
  }
  for (const auto& [change, edit] : launch_edits) {
    LaunchProfile changed = launch;
    if (const Figure figure = edit(changed, card)) consider({.change = change, .figure = *figure}, changed);
  }
  std::ranges::stable_sort(found, {}, &WhatIf::ms);
  return found;
}

}  // namespace warpgrade
