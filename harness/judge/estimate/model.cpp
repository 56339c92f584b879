#include "judge/estimate/model.hpp"

#include <numeric>

#include "judge/estimate/duration.hpp"
#include "judge/estimate/what_if.hpp"

namespace warpgrade {
namespace {

// A line is charged for each resource by its share of the demand on it.
LineCost cost_of_line(const LineWork& line, const Demand& demand, const LaunchDuration& duration) {
  LineCost cost{line.file, line.line, 0, Resource::issue_slots};
  double largest = 0;
  for (std::size_t index = 0; index < resource_count; ++index) {
    const double all = duration.total.cycles[index];
    const double ms = all > 0 ? duration.ms_by_resource[index] * demand.cycles[index] / all : 0;
    cost.ms += ms;
    if (ms > largest) cost.resource = static_cast<Resource>(index);
    largest = std::max(largest, ms);
  }
  return cost;
}

double peak_flops_of(Pipeline pipeline, const CardDescription& card) {
  const double in_cycle = pipeline == Pipeline::tensor
                              ? card.tensor_flops
                              : 2 * (pipeline == Pipeline::fp64 ? card.fp64_lanes : card.fp32_lanes);
  return in_cycle * card.multiprocessors * card.clock_mhz * 1e6;
}

Roofline roofline_of(const LaunchProfile& launch, const CardDescription& card,
                     const LaunchDuration& duration) {
  double singles = 0;
  double doubles = 0;
  double tensor = 0;
  for (const LineWork& line : launch.lines) {
    singles += line.flops;
    doubles += line.double_flops;
    tensor += line.tensor_flops;
  }
  const Pipeline plain = doubles > singles ? Pipeline::fp64 : Pipeline::fp32;
  return {singles + doubles + tensor, std::max(duration.total.dram_bytes, duration.bytes_touched),
          peak_flops_of(tensor > singles + doubles ? Pipeline::tensor : plain, card),
          card.dram_gb_per_s * 1e9};
}

// The largest of the bound that is to blame for most.
Resource limit_of(const LaunchDuration& duration) {
  std::array<double, resource_count> by_bound{};
  const auto bound_at = [](std::size_t index) {
    return static_cast<std::size_t>(bound_of(static_cast<Resource>(index)));
  };
  for (std::size_t index = 0; index < resource_count; ++index)
    by_bound[bound_at(index)] += duration.ms_by_resource[index];
  const auto weight = [&](std::size_t index) {
    return std::pair(by_bound[bound_at(index)], duration.ms_by_resource[index]);
  };
  std::size_t limit = 0;
  for (std::size_t index = 0; index < resource_count; ++index)
    limit = weight(index) > weight(limit) ? index : limit;
  return static_cast<Resource>(limit);
}

}  // namespace

Bound bound_of(Resource resource) {
  if (resource <= Resource::constant_cache) return Bound::memory;
  if (resource <= Resource::tensor_cores) return Bound::compute;
  if (resource == Resource::shared_memory) return Bound::shared;
  if (resource <= Resource::shared_atomics) return Bound::atomics;
  return resource == Resource::latency ? Bound::latency : Bound::launch;
}

std::string_view name_of(Bound bound) {
  static constexpr std::array names = {"memory", "compute", "shared", "atomics", "latency", "launch"};
  return names.at(static_cast<std::size_t>(bound));
}

LaunchEstimate estimate_launch(const LaunchProfile& launch, const CardDescription& card) {
  constexpr std::size_t most_lines_tried = 6;
  const LaunchDuration duration = predict_duration(launch, card);
  const Residency residency(launch, card);
  LaunchEstimate estimate{
      .ms = duration.ms,
      .limit = limit_of(duration),
      .occupancy = residency.wave * residency.warps_in_block / (card.multiprocessors * card.resident_warps),
      .waves = launch.blocks() / residency.wave,
      .roofline = roofline_of(launch, card, duration)};
  for (std::size_t index = 0; index < launch.lines.size(); ++index)
    estimate.lines.push_back(cost_of_line(launch.lines[index], duration.lines[index], duration));
  std::vector<std::size_t> dearest(launch.lines.size());
  std::iota(dearest.begin(), dearest.end(), 0);
  std::erase_if(dearest, [&](std::size_t index) { return launch.lines[index].line == 0; });
  std::ranges::stable_sort(dearest, std::greater(),
                           [&](std::size_t index) { return estimate.lines[index].ms; });
  dearest.resize(std::min(dearest.size(), most_lines_tried));
  estimate.what_ifs = find_what_ifs(launch, card, estimate.ms, dearest);
  std::ranges::stable_sort(estimate.lines, std::greater(), &LineCost::ms);
  return estimate;
}

double estimate_copy_ms(Engine engine, double bytes, bool is_pinned, const CardDescription& card) {
  if (engine == Engine::compute) return estimate_memset_ms(2 * bytes, card);
  const double pageable = engine == Engine::upload ? card.pageable_gb_per_s : card.pageable_download_gb_per_s;
  return card.copy_us / 1e3 + bytes / (is_pinned ? card.pinned_gb_per_s : pageable) / 1e6;
}

double estimate_memset_ms(double bytes, const CardDescription& card) {
  return card.launch_us / 1e3 + bytes / card.dram_gb_per_s / 1e6;
}

LaunchEstimate estimate_library_call(double flops, Pipeline pipeline, double bytes,
                                     const CardDescription& card) {
  // What cuBLAS reaches of the peak on large matrices.
  constexpr double efficiency = 0.8;
  const Roofline roofline{flops, bytes, peak_flops_of(pipeline, card), card.dram_gb_per_s * 1e9};
  const double computing = flops / (efficiency * roofline.peak_flops_per_s);
  const double moving = bytes / roofline.peak_bytes_per_s;
  const double working = 1e3 * std::hypot(computing, moving);
  const Resource unit = pipeline == Pipeline::fp64 ? Resource::fp64 : Resource::fp32;
  LaunchEstimate estimate{
      .ms = card.launch_us / 1e3 + working, .occupancy = 1, .waves = 1, .roofline = roofline};
  estimate.limit = pipeline == Pipeline::tensor ? Resource::tensor_cores : unit;
  if (moving > computing) estimate.limit = Resource::dram;
  if (working < card.launch_us / 1e3) estimate.limit = Resource::launch_overhead;
  return estimate;
}

}  // namespace warpgrade
