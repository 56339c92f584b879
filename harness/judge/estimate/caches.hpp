// How far a launch's accesses to global memory must go: to the L1 cache, the L2 cache or DRAM.
#pragma once

#include "judge/estimate/residency.hpp"

namespace warpgrade {

// What becomes of one GlobalTraffic.
struct RoutedTraffic {
  double l2_sectors = 0;
  double l2_lines = 0;
  double dram_bytes = 0;
  double scattered_bytes = 0;  // those of them whose neighbours DRAM does not move at the same time
  // The requests that must wait for the L2 cache or more, and those that must wait for DRAM.
  double l2_requests = 0;
  double dram_requests = 0;
};

class Caches {
 public:
  Caches(const LaunchProfile& launch, const CardDescription& card, const Residency& residency);

  RoutedTraffic route(const GlobalTraffic& traffic) const;
  // The bytes of an array that so many consecutive blocks touch.
  double footprint(std::size_t array, double blocks) const;
  // The same for all arrays.
  double footprint(double blocks) const;

 private:
  const LaunchProfile& launch_;
  const Residency& residency_;
  double l2_bytes_;
  std::vector<double> block_footprints_;  // by array
  double window_ = 1;  // how many consecutive blocks find each other's data in the L2 cache
  double cold_ = 1;    // the share of the data that an earlier launch has not left there
};

}  // namespace warpgrade
