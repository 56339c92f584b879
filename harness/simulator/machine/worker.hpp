// One of the host's threads, while it runs blocks of a launch. It runs one block at a time.
#pragma once

#include "simulator/machine/observer_state.hpp"

namespace warpgrade::sim {

class Launch;

struct Worker {
  Launch& launch;
  // For what observers gather from many blocks, or reuse from one block to the next. Which blocks a worker
  // gets is a matter of chance, so an observer adds these up at WorkerEnd in a way that no order can change.
  ObserverState state;
};

}  // namespace warpgrade::sim
