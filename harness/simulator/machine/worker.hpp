// One of the host's threads, while it runs blocks of a launch. It runs one block at a time.
#pragma once

#include "simulator/machine/counts.hpp"
#include "simulator/machine/device.hpp"
#include "simulator/machine/observer_state.hpp"

namespace warpgrade::sim {

class Launch;
class Monitor;

// What blocks add up, in a way that their order does not change.
struct Tally {
  Footprints footprints;  // in memory that the host can reach too
  CountsByRoutine counts;
  Counters counters;  // those of no one instruction
  std::size_t register_bytes = 0;

  void add(const Tally& other);
};

struct Worker {
  Launch& launch;
  // While the launch runs in order, these are the launch's own and the device's, and there is no monitor.
  Tally& tally;
  std::uint64_t& instructions_left;
  Monitor* monitor = nullptr;

  // For what observers gather from many blocks, or reuse from one block to the next. Which blocks a worker
  // gets is a matter of chance, so an observer adds these up at WorkerEnd in a way that no order can change.
  ObserverState state;
  // By the number of an instruction, the allocation that it is likely to use again.
  std::array<Region*, 128> recent_regions{};
};

}  // namespace warpgrade::sim
