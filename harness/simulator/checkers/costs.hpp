// Counts what an access costs: bytes, sectors and bank conflicts.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

void count_costs(const Access& access);

}  // namespace warpgrade::sim
