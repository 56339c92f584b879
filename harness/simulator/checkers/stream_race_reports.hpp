// Puts a race between two operations into words, with both of its sides.
#pragma once

#include "simulator/checkers/footprints.hpp"
#include "simulator/machine/device.hpp"

namespace warpgrade::sim {

// Both use the byte at the offset.
void report_stream_race(Device& device, const Region& region, std::size_t offset, const PageUse& later,
                        const PageUse& earlier);

}  // namespace warpgrade::sim
