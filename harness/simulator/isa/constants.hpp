// Registers that hold one value in all lanes throughout a launch: a kernel's arguments, literals, and copies
// of those. A frame serves warp after warp, so their instructions mostly find that value there already.
#pragma once

#include "simulator/decoder/instruction.hpp"

namespace warpgrade::sim {

// Gives those instructions handlers that write only what is not there. Needs `read_before_set`.
void spare_constant_writes(Routine& routine);

}  // namespace warpgrade::sim
