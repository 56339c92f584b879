// Starts a confined process.
#pragma once

#include <sys/types.h>

#include "system/sandbox/sandbox.hpp"

namespace warpgrade {

// The caller must reap it. It leads a process group of its own.
struct Spawned {
  pid_t id = 0;
  Isolation isolation = Isolation::none;
  Descriptor standard_output;
  Descriptor standard_error;
  Pipe lifeline;  // the kernel kills the group when this closes, as it does however this process ends
};

Spawned spawn(const Confinement& confinement, const Command& command);

}  // namespace warpgrade
