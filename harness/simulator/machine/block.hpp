// A thread block: its warps, shared memory and barriers. One object serves block after block of a launch.
#pragma once

#include "simulator/machine/warp.hpp"
#include "simulator/machine/worker.hpp"

namespace warpgrade::sim {

// What a barrier computes from its threads' predicates. In the order of the instruction's modifiers.
enum class BarrierReduction : std::uint8_t { count, all, any, none };

// The work from which a launch's duration and progress are judged.
struct WorkDone {
  std::uint64_t instructions = 0;
  std::uint64_t global_sectors = 0;
  std::uint64_t stores = 0;           // that another thread could see
  std::uint64_t cycles_observed = 0;  // the latest reading of a clock

  void add(const WorkDone& other) {
    instructions += other.instructions;
    global_sectors += other.global_sectors;
    stores += other.stores;
    cycles_observed = std::max(cycles_observed, other.cycles_observed);
  }
};

// What a block has done that belongs to its launch or the device. It collects this on its own, and the launch
// commits it in the order of the blocks.
struct BlockEffects {
  WorkDone work;
  std::string printed;
  std::string printed_errors;
};

class Block {
 public:
  static constexpr unsigned barrier_count = 16;

  explicit Block(Worker& owner);

  void start(std::uint64_t number);
  // Runs until it has finished, or all that can run is spinning.
  Progress run();

  Worker& worker;
  Launch& launch;
  std::uint64_t number() const { return number_; }
  const std::array<unsigned, 3>& position() const { return position_; }
  std::deque<Warp>& warps() { return warps_; }

  // The variable in the slot that the shared address lies in, or null.
  Region* shared_region(Word address) {
    const Word slot = (address - shared_window.base) / shared_slot_bytes;
    return slot < shared_.size() && shared_[slot] ? shared_[slot].get() : add_shared_region(slot);
  }
  // It rises at each barrier that orders all of the block's threads.
  std::uint64_t phase() const { return phase_; }
  // A thread has looked at global memory in a way that may be a wait for another block.
  void note_global_poll() { polls_globally_ = true; }

  // `expected` threads complete the barrier, or all live ones if it is 0.
  void arrive(unsigned barrier, unsigned expected, Mask lanes, Mask true_predicates);

  BlockEffects effects;  // since they were last committed
  ObserverState state;   // it starts afresh with each block
  // Of warps that have finished. Where there is no barrier, one serves all warps and stays in the cache.
  std::vector<std::unique_ptr<Frame>> spare_frames;

 private:
  struct Barrier {
    unsigned warps_arrived = 0;
    unsigned threads = 0;
    unsigned true_predicates = 0;
  };

  Region* add_shared_region(Word slot);
  // Every barrier, if none is named.
  void release(std::optional<unsigned> barrier);

  std::uint64_t number_ = 0;
  std::uint64_t phase_ = 0;
  bool polls_globally_ = false;
  std::array<unsigned, 3> position_{};
  std::deque<Warp> warps_;
  std::vector<std::unique_ptr<Region>> shared_;
  std::array<Barrier, barrier_count> barriers_;
  std::vector<unsigned> completed_;
  std::vector<Path> waiting_;  // kept for its capacity
};

}  // namespace warpgrade::sim
