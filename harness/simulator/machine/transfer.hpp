// A copy, memset or free while it runs. It tells the observers which memory it uses.
#pragma once

#include "simulator/machine/device.hpp"

namespace warpgrade::sim {

struct Transfer {
  Device& device;
  const Operation& operation;
  const VectorClock& clock;
  bool awaited = false;   // the host waits for it at once, so nothing later can race with it
  Footprints footprints;  // in memory that the host can reach too

  void touch(Region& region, std::size_t offset, std::size_t size, bool writes) {
    if (size == 0) return;
    if (!awaited && region.is_mapped())
      (writes ? footprints[&region].written : footprints[&region].read).add(offset, size);
    device.observers.notify(TransferAccess{*this, region, offset, size, writes});
  }
};

}  // namespace warpgrade::sim
