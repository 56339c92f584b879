// Counts what an access costs: bytes, sectors and bank conflicts.
#pragma once

#include "sim/machine/access.hpp"

namespace warpgrade::sim {

void count_costs(const Access& access);

// The different 32-byte sectors that the lanes touch.
unsigned count_sectors(const Lanes& offsets, Mask lanes);
// The passes over shared memory beyond the one that each phase needs.
unsigned count_bank_conflicts(const Lanes& offsets, Mask lanes, unsigned width);

}  // namespace warpgrade::sim
