// out-of-bounds, misaligned and use-after-free, in kernels.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

// `access.region` is the nearest region, or null.
void report_bad_access(const Access& access, unsigned lane, Word address);

}  // namespace warpgrade::sim
