// The race checker's inner loops. They leave an access's records in the shadow memory, and hand
// judge_conflict() those earlier ones that are not plainly ordered before it.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

void check_and_record_reads(const Access& access);
void check_and_record_writes(const Access& access);
void record_deferred_reads(Block& block);

}  // namespace warpgrade::sim
