// The one fix that needs another build. Without `volatile` or __syncwarp(), the compiler keeps the steps of a
// warp's reduction in registers, so the stores that the other lanes need are gone before the simulator runs.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

// The sources with __syncwarp() after each assignment to an array element, in the unbroken runs of such lines
// around the places. Every line keeps its number.
Sources with_warp_barriers(Sources sources, const std::vector<Place>& places);

}  // namespace warpgrade
