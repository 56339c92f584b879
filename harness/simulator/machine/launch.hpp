// One launch of a kernel. Blocks run one after another; only when they wait for each other are several
// resident.
#pragma once

#include "simulator/machine/block.hpp"

namespace warpgrade::sim {

// Thrown by an instruction that ends the whole kernel.
struct KernelAborted {};

struct LaunchSetup {
  std::vector<std::byte> parameters;
  std::size_t dynamic_shared_bytes = 0;
  std::uint64_t most_resident_blocks = 1;
  Word grid_workspace = 0;  // for a cooperative launch
  std::uint64_t first_cycle = 0;
};

class Launch {
 public:
  Launch(Device& on, const Routine& routine, Operation& as, const VectorClock& after,
         const LaunchSetup& setup);

  // Returns `spinning` if it can only go on once the host or another kernel has written something; call it
  // again then.
  Progress run();

  Device& device;
  const Routine& kernel;
  Operation& operation;
  const VectorClock& clock;
  const unsigned threads;  // in a block
  const std::size_t dynamic_shared_bytes;
  const Word grid_workspace;
  const std::uint64_t first_cycle;
  Region parameters;

  Footprints footprints;  // in memory that the host can reach too
  WorkDone work;          // of the blocks that are committed
  CountsByRoutine counts;
  Counters counters;  // those of no one instruction
  ObserverState state;
  std::size_t register_bytes = 0;

 private:
  Progress run_blocks();
  void admit_block();
  Progress run_and_commit(Block& block);
  void commit(BlockEffects& effects);

  std::uint64_t most_resident_;
  std::uint64_t next_block_ = 0;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> idle_;
};

}  // namespace warpgrade::sim
