// Watches a sandbox until it ends: collects its output, and enforces the limits that rlimits cannot.
#pragma once

#include "system/sandbox/spawn.hpp"

namespace warpgrade {

// Kills it once `stop` is readable. On return the child is reaped and nothing it started is alive.
ProcessResult supervise(Spawned& child, const Command& command, int stop);

}  // namespace warpgrade
