// Puts the demands on a card's parts together into one time.
#pragma once

#include "judge/estimate/demand.hpp"

namespace warpgrade {

struct LaunchDuration {
  double ms = 0;
  std::array<double, resource_count> ms_by_resource{};  // what each is to blame for
  Demand total;
  std::vector<Demand> lines;
  double bytes_touched = 0;
};

LaunchDuration predict_duration(const LaunchProfile& launch, const CardDescription& card);

}  // namespace warpgrade
