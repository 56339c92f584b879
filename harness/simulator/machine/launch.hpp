// One launch of a kernel. Its blocks first run at once (parallel/speculation.hpp). If that fails they run in
// order, one after another, and only when they wait for each other are several resident.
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

class Launch : public Tally {
 public:
  Launch(Device& on, const Routine& routine, Operation& as, const VectorClock& after,
         const LaunchSetup& setup);

  // Returns `spinning` if it can only go on once the host or another kernel has written something; call it
  // again then.
  Progress run();

  // Whether one worker runs the blocks, one after another, with every effect immediate.
  bool runs_in_order() const { return in_order_; }
  // For an observer of LaunchStart that needs that.
  void run_in_order();
  // For an observer of LaunchStart or BlockCommit: of the blocks that have not started, only these run, and
  // in order. A later call replaces the list, and may go back to blocks that an earlier one left out.
  // While blocks run at once, both throw OrderRequired: the events then come again, from the first block.
  void run_only(std::vector<std::uint64_t> blocks);

  Device& device;
  const Routine& kernel;
  Operation& operation;
  const VectorClock& clock;
  const unsigned threads;  // in a block
  const std::size_t dynamic_shared_bytes;
  const Word grid_workspace;
  const std::uint64_t first_cycle;
  Region parameters;

  WorkDone work;  // of the blocks that are committed
  ObserverState state;

 private:
  Progress run_blocks();
  bool has_more_blocks() const;
  void admit_block();
  Progress run_and_commit(Block& block);
  void commit(BlockEffects& effects);

  std::uint64_t most_resident_;
  bool in_order_;
  bool started_ = false;
  Worker worker_{*this, *this, device.instructions_left};
  std::uint64_t next_block_ = 0;
  std::uint64_t blocks_done_ = 0;
  std::optional<std::deque<std::uint64_t>> chosen_;  // the blocks that are still to start, if not all are
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> idle_;
};

}  // namespace warpgrade::sim
