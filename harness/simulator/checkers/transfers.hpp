// stream-race, where a copy, a memset or a free is the later side.
#pragma once

#include "simulator/machine/device.hpp"

namespace warpgrade::sim {

// An operation that is running, and is not a kernel.
struct Transfer {
  Device& device;
  const Operation& operation;
  const VectorClock& clock;
  // If the host waits for it at once, nothing later can race with it, and it need leave no stamps.
  bool awaited = false;
  Time horizon = device.history.horizon(clock);
  Footprints footprints;

  void touch(Region& region, std::size_t offset, std::size_t size, bool writes);
};

}  // namespace warpgrade::sim
