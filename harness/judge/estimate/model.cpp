#include "judge/estimate/model.hpp"

#include <algorithm>
#include <numeric>

namespace warpgrade {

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
  LaunchEstimate estimate{.ms = card.launch_us / 1e3};
  double all_memory = 0;
  double all_issue = 0;
  for (const LineWork& line : launch.lines) {
    double bytes = 0;
    for (const GlobalTraffic& traffic : line.traffic) bytes += 32 * traffic.sectors;
    const double memory = bytes / card.dram_gb_per_s / 1e6;
    const double issue =
        std::reduce(line.issued.begin(), line.issued.end()) / (4e3 * card.multiprocessors * card.clock_mhz);
    estimate.lines.push_back(
        {line.file, line.line, memory + issue, memory > issue ? Resource::dram : Resource::issue_slots});
    estimate.roofline.flops += line.flops;
    estimate.roofline.dram_bytes += bytes;
    all_memory += memory;
    all_issue += issue;
  }
  std::ranges::sort(estimate.lines, std::greater(), &LineCost::ms);
  estimate.ms += all_memory + all_issue;
  estimate.limit = all_memory > all_issue ? Resource::dram : Resource::issue_slots;
  estimate.roofline.peak_flops_per_s = 256e6 * card.multiprocessors * card.clock_mhz;
  estimate.roofline.peak_bytes_per_s = card.dram_gb_per_s * 1e9;
  return estimate;
}

double estimate_copy_ms(Engine engine, double bytes, bool is_pinned, const CardDescription& card) {
  if (engine == Engine::compute) return estimate_memset_ms(2 * bytes, card);
  return card.launch_us / 1e3 + bytes / (is_pinned ? card.pinned_gb_per_s : card.pageable_gb_per_s) / 1e6;
}

double estimate_memset_ms(double bytes, const CardDescription& card) {
  return card.launch_us / 1e3 + bytes / card.dram_gb_per_s / 1e6;
}

LaunchEstimate estimate_library_call(double flops, Pipeline /*pipeline*/, double bytes,
                                     const CardDescription& card) {
  LaunchProfile call{
      .lines = {{.issued = {flops / 64}, .flops = flops, .traffic = {{.sectors = bytes / 32}}}}};
  return estimate_launch(call, card);
}

}  // namespace warpgrade
