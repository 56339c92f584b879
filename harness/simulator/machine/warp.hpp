// A warp: 32 threads that run each instruction together. Where they diverge, each set of lanes is a path;
// the path with the lowest rank runs first, and paths that reach the same instruction join again.
#pragma once

#include <memory>
#include <numeric>
#include <utility>

#include "evidence/counters.hpp"
#include "simulator/checkers/races.hpp"
#include "simulator/machine/device.hpp"
#include "simulator/machine/vectors.hpp"

namespace warpgrade::sim {

class Block;
class Launch;

// Which lanes of a register hold no defined value, and for which of those the origin is known.
struct Taint {
  Mask undefined = all_lanes;
  Mask traced = 0;
};

// One call of a function by some lanes.
struct Frame {
  const Routine* routine = nullptr;
  Frame* caller = nullptr;
  const Instruction* call = nullptr;
  unsigned depth = 0;
  Mask lanes = 0;  // those that have not left it; with none, the frame is free for another call
  std::uint32_t stack_offset = 0;
  std::vector<Lanes> values;
  std::vector<Taint> taints;
  std::vector<Taint> first_taints;
  Zeroed<std::array<OriginId, warp_size>> origins;

  std::uint32_t stack_end() const { return stack_offset + routine->frame_bytes; }
};

enum class Wait : std::uint8_t {
  nothing,
  others,      // it spins, and lets every other path run first
  barrier,     // for the block
  rendezvous,  // for the other lanes named in a shuffle, vote or __syncwarp
};

struct Path {
  Frame* frame = nullptr;
  const Instruction* at = nullptr;
  Mask lanes = 0;
  Wait wait = Wait::nothing;
  std::uint32_t awaited = 0;  // the barrier's number, or the lanes
};

// How far a warp, block or launch got before it could go no further.
enum class Progress : std::uint8_t { finished, at_barrier, spinning, stalled };

using LineCounts = std::array<std::uint64_t, static_cast<std::size_t>(Counter::launches)>;

// A count for each lane of a warp.
class LaneCounts {
 public:
  void add(Mask lanes, Mask existing, std::uint64_t amount) {
    if (lanes == existing) {
      common_ += amount;
      return;
    }
    differs_ = true;
    for (const unsigned lane : EachLane(lanes)) own_[lane] += amount;
  }
  void clear() {
    common_ = 0;
    if (std::exchange(differs_, false)) own_.fill(0);
  }

  std::uint64_t operator[](unsigned lane) const { return common_ + own_[lane]; }
  std::uint64_t most() const { return common_ + (differs_ ? std::ranges::max(own_) : 0); }
  std::uint64_t sum(Mask existing) const {
    return common_ * lane_count(existing) + (differs_ ? std::reduce(own_.begin(), own_.end()) : 0);
  }

 private:
  std::uint64_t common_ = 0;
  bool differs_ = false;
  std::array<std::uint64_t, warp_size> own_{};
};

class Warp {
 public:
  Warp(Block& owner, unsigned number);

  // Starts the kernel afresh, for the block's current position in the grid.
  void start();
  Progress run();

  Device& device;
  Launch& launch;
  Block& block;
  const unsigned first_thread;
  const Mask existing;                  // the last warp of a block may be short
  std::array<Lanes, 3> thread_index{};  // by axis

  // The registers of the path that is running.
  Lanes& operator[](Register number) { return values_[number]; }
  Mask undefined(Register number) const { return taints_[number].undefined; }
  void set_defined(Register number, Mask lanes) { taints_[number].undefined &= ~lanes; }
  void set_undefined(Register number, unsigned lane, OriginId origin);
  // `reader` is blamed if the register was never written.
  OriginId origin_of(Register number, unsigned lane, const Instruction& reader) const;
  Frame& frame() { return *frame_; }
  void enter(Frame& frame);

  // Control flow, for handlers. The active lanes that a handler does not move go on to the next instruction.
  Mask active() const { return active_; }
  Mask live() const { return live_; }
  void jump(const Instruction& from, const Instruction& to, Mask lanes);
  void park(Path path);
  // Returns the new frame, or null if the stack has no room for it.
  Frame* call(const Instruction& instruction, const Routine& routine, Mask lanes);
  void return_from_call(Mask lanes);
  void exit(Mask lanes);
  // Notes what a load or atomic that may be polling saw. A loop that sees the same again is spinning.
  void note_poll(Word address, Word value) {
    poll_hash_ = (poll_hash_ + address + 1) * 0x9E3779B97F4A7C15 + value;
  }
  // On a GPU the other warps catch up while one waits for global memory. Doing the same after a read of
  // shared memory gives a program that lacks a barrier the answer that it gets there, so the race costs it no
  // more than it should.
  void note_shared_load() { has_read_shared_ = true; }
  void note_global_load() { stalls_ |= std::exchange(has_read_shared_, false); }
  void note_barrier() { has_read_shared_ = false; }
  std::vector<Path>& paths() { return paths_; }

  // Waits until all live lanes of `members` are at an instruction like this one. Returns the lanes that are
  // there, whose `offered` values are then in `exchange`, or none if `lanes` must wait; the handler runs
  // again later.
  Mask meet(const Instruction& instruction, Mask lanes, Register members, Register offered);
  struct Exchange {
    Lanes values;
    Mask undefined = 0;
    std::array<OriginId, warp_size> origins;
  };
  const Exchange& exchange() const { return exchange_; }

  // All lanes' stacks, one after the other.
  Region& stacks();
  std::size_t stack_offset(unsigned lane, std::uint32_t offset) const { return lane * stack_bytes_ + offset; }

  void count(const Instruction& instruction, Counter counter, std::uint64_t amount) {
    (*line_counts_)[instruction.location][static_cast<std::size_t>(counter)] += amount;
  }

  void count_shared_words(Mask lanes, unsigned words) { shared_words_.add(lanes, existing, words); }
  struct Effort {
    std::uint64_t most_instructions;
    std::uint64_t most_shared_words;
    std::uint64_t shared_words;
  };
  Effort effort() const;
  std::uint64_t read_clock();

  WarpOrder order;

  // A finding at the instruction, with the kernel, block and thread filled in.
  Finding finding(FindingKind kind, const Instruction& at, unsigned lane, std::string message,
                  std::string hint) const;

 private:
  Frame& open_frame(const Routine& routine, Mask lanes, std::uint32_t stack_offset);
  void run_path(Path path, bool alone);
  Mask guarded_lanes(const Instruction& instruction);
  void account(const Instruction& last, Mask lanes, std::uint64_t executed);
  bool complete_rendezvous(bool force);

  Frame* frame_ = nullptr;
  Lanes* values_ = nullptr;
  Taint* taints_ = nullptr;
  const Instruction* next_ = nullptr;
  Mask active_ = 0;
  Mask live_ = 0;
  std::vector<LineCounts>* line_counts_;
  std::vector<Path> paths_;
  std::vector<std::unique_ptr<Frame>> frames_;

  bool has_read_shared_ = false;
  bool stalls_ = false;
  Word poll_hash_ = 0;
  Word previous_poll_hash_ = 0;
  Mask met_ = 0;  // while a rendezvous completes: the lanes that came
  Exchange exchange_{};

  std::size_t stack_bytes_;
  Region stacks_;
  LaneCounts instructions_;
  LaneCounts shared_words_;  // loaded
  std::uint64_t clock_reads_ = 0;
  std::uint64_t clock_skipped_ = 0;
};

}  // namespace warpgrade::sim
