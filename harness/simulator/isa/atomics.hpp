// What each atomic operation leaves in memory.
#pragma once

#include "simulator/isa/opcodes.hpp"

namespace warpgrade::sim {

// Sets the variant. Returns whether it is a compare-and-swap, which has one operand more.
bool take_atomic_operation(Decoder& decoder);

// Whether the old value plays no part in the new one.
bool replaces_value(In in);
// Whether it is a minimum or a maximum.
bool keeps_extreme(In in);

// Whether it only adds to, or otherwise combines with, a word or two for any thread of the device to see.
bool is_plain_reduction(In in);

Word atomic_result(In in, bool in_shared_memory, Word old, Word operand, Word replacement);

}  // namespace warpgrade::sim
