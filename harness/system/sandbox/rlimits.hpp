// The kernel's limits on a sandbox's processes. None can be higher than warpgrade's own.
#pragma once

#include "system/sandbox/sandbox.hpp"

namespace warpgrade {

// For a child between fork and exec.
void apply_rlimits(const SandboxLimits& limits);

// Throws GraderFault if warpgrade's own limits give a sandbox less than it is due.
void require_full_limits(const SandboxLimits& limits);

}  // namespace warpgrade
