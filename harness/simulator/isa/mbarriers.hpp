// mbarrier: a barrier in shared memory at which arriving and waiting are apart, and which can also wait for
// asynchronous copies. cuda::barrier and a block's cuda::pipeline are built on it.
#pragma once

#include "simulator/isa/lowering.hpp"

namespace warpgrade::sim {

// These decode the part of a copy's statement that concerns its barrier, as the statement's last instruction.
// The barrier waits for the thread's earlier copies. With `arrives`, their end counts as an arrival.
void decode_copies_arrival(Decoder& decoder, const Address& barrier, bool arrives);
// A bulk copy of `bytes` is complete.
void decode_bulk_completion(Decoder& decoder, const Address& barrier, Register bytes);

}  // namespace warpgrade::sim
