// When a warp makes way for others, and what its clock reads. Warps run one at a time, so a program that
// relies on their running together needs these to behave as it does on a GPU.
#pragma once

#include <algorithm>
#include <utility>

#include "simulator/machine/lanes.hpp"

namespace warpgrade::sim {

// Recognises a loop that waits for another thread: two rounds in a row poll the same addresses and see the
// same values. A wrong guess is harmless, as the loop only lets others run first.
class SpinDetector {
 public:
  void note_poll(Word address, Word value) { polls_ = (polls_ + address + 1) * 0x9E3779B97F4A7C15 + value; }
  // Call at a backward branch. Returns whether the round that ends there has seen nothing new.
  bool end_round() {
    if (polls_ == 0) return false;
    const bool repeats = polls_ == previous_polls_;
    previous_polls_ = std::exchange(polls_, 0);
    return repeats;
  }

  // A thread that has passed a barrier made of a counter must not count towards the next one before the
  // others have seen this one open. They would acquire its later work too, and that would hide a missing
  // barrier.
  void note_wait(Word address) { awaited_ = address; }
  bool yields_before_update(Word address) {
    return address == awaited_ && std::exchange(awaited_, none) != none;
  }

 private:
  static constexpr Word none = ~Word{0};

  Word awaited_ = none;
  Word polls_ = 0;  // a hash
  Word previous_polls_ = 0;
};

// On a GPU the other warps catch up while one waits for global memory. Doing the same after a read of shared
// memory gives a program that lacks a barrier the answer that it gets there, so the race costs it no more
// than it should.
class MemoryStall {
 public:
  void note_shared_load() { has_read_shared_ = true; }
  void note_global_load() { stalled_ |= std::exchange(has_read_shared_, false); }
  // The warp waits for something that the block's other warps may do.
  void make_way() { stalled_ = true; }
  void note_barrier() { has_read_shared_ = false; }

  bool is_stalled() const { return stalled_; }
  // Returns whether there was a stall to end.
  bool end() { return std::exchange(stalled_, false); }

 private:
  bool has_read_shared_ = false;
  bool stalled_ = false;
};

// What clock() counts. A loop that waits for it would use up the instruction budget, so a clock that is read
// often runs ever faster.
class CycleClock {
 public:
  // The cycles since the warp started, for a thread that has run so many instructions.
  std::uint64_t read(std::uint64_t instructions) {
    constexpr std::uint64_t reads_at_true_speed = 64;
    constexpr std::uint64_t cycles_per_instruction = 4;
    if (++reads_ > reads_at_true_speed) skipped_ = std::min(skipped_ + skipped_ / 64 + 16, Word{1} << 50);
    return cycles_per_instruction * (instructions + reads_) + skipped_;
  }

 private:
  std::uint64_t reads_ = 0;
  std::uint64_t skipped_ = 0;
};

}  // namespace warpgrade::sim
