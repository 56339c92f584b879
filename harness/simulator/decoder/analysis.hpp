// What the decoder works out from a whole function.
#pragma once

#include "simulator/decoder/instruction.hpp"

namespace warpgrade::sim {

// Sets `starts_block` and `rank`. A loop's body ranks before its exits, and both arms of a branch before the
// place where they join, however the compiler has laid them out.
void rank_instructions(Routine& routine);

// Sets `read_before_set`.
void find_unset_registers(Routine& routine);

// Finds the accesses by which correct programs signal each other without calling them atomic: polling a flag,
// raising one after a fence, and reading ahead of an atomic. Sets `idiom`, `observes` and
// `orders_selectively`.
void mark_synchronising_accesses(Routine& routine);

// Sets `past_barriers` in stores and atomics.
void mark_writes_past_barriers(Routine& routine);

}  // namespace warpgrade::sim
