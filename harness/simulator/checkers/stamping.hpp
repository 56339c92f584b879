// The race checker's inner loops. They leave an access's stamps, and hand judge_conflict() those earlier ones
// that are not plainly ordered before it.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

void stamp_reads(const Access& access);
void stamp_writes(const Access& access);
// Leaves the stamps of the block's deferred reads.
void stamp_deferred_reads(Block& block);

void judge_conflict(const Access& access, unsigned lane, std::size_t word, AccessRecord current,
                    AccessRecord earlier);

}  // namespace warpgrade::sim
