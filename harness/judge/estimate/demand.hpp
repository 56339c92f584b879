// For how many cycles each source line occupies each part of a card.
#pragma once

#include "judge/estimate/caches.hpp"
#include "judge/estimate/model.hpp"

namespace warpgrade {

inline constexpr std::size_t resource_count = static_cast<std::size_t>(Resource::launch_overhead) + 1;

// Summed over the grid. The cycles of a resource that each multiprocessor has are those that one would need
// alone, and those of `latency` are what the warps would take if nothing were in their way.
struct Demand {
  std::array<double, resource_count> cycles{};
  double port_cycles = 0;   // of a multiprocessor's way to the L2 cache
  double memory_waits = 0;  // the part of the latency that is spent on global memory
  double dram_bytes = 0;

  double& operator[](Resource resource) { return cycles[static_cast<std::size_t>(resource)]; }
  double operator[](Resource resource) const { return cycles[static_cast<std::size_t>(resource)]; }
  Demand& operator+=(const Demand& other);
};

// One for each of the launch's lines.
std::vector<Demand> demands_of_lines(const LaunchProfile& launch, const CardDescription& card,
                                     const Residency& residency, const Caches& caches);

}  // namespace warpgrade
