// Keeps the job's ProgressRecord up to date.
#pragma once

#include "simulator/machine/device.hpp"

namespace warpgrade::sim {

// Does nothing unless the job has a file for it.
void publish_progress(Device& device);

}  // namespace warpgrade::sim
