// Counts `computing_launches`: all but those that only copy. A launch only copies if every byte that it
// stores in global memory is the byte at the same offset of one allocation, which may be the same one, and it
// stores at least as many bytes as its destination has. That is judged on values, so adding zero is copying
// too.
#pragma once

#include "simulator/machine/events.hpp"

namespace warpgrade::sim {

void subscribe_copying_kernels(Observers& observers);

}  // namespace warpgrade::sim
