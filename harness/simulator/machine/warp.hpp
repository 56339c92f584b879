// A warp: 32 threads that run each instruction together. Where they diverge, each set of lanes is a path.
//
// Paths reconverge without a stack. The path at the instruction of lowest rank runs first
// (decoder/analysis.hpp), so one that has reached a join waits there for those that are still inside the
// branch or loop, and paths at the same instruction merge. Any order would be legal for CUDA. This one also
// gives the lockstep result on which volatile warp reductions rely, and a GPU's counts of divergence and
// coalescing.
#pragma once

#include "simulator/machine/call_stack.hpp"
#include "simulator/machine/device.hpp"
#include "simulator/machine/pacing.hpp"
#include "simulator/machine/vectors.hpp"

namespace warpgrade::sim {

enum class Wait : std::uint8_t {
  nothing,
  others,      // it spins, and lets every other path run first
  barrier,     // for the block
  rendezvous,  // for the other lanes named in a shuffle, vote or __syncwarp
  turn,        // for the block's other warps, while they run in lockstep (fixes/lockstep.cpp)
};

struct Path {
  Frame* frame = nullptr;
  const Instruction* at = nullptr;
  Mask lanes = 0;
  Wait wait = Wait::nothing;
  std::uint32_t awaited = 0;  // the barrier's number, or the lanes
};

// How far a warp, block or launch got before it could go no further.
enum class Progress : std::uint8_t { finished, at_barrier, spinning, stalled, awaiting_turn };

// What the lanes at a rendezvous offer each other.
struct Exchange {
  Lanes values;
  Mask undefined = 0;
  std::array<OriginId, warp_size> origins;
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
  CallStack stack;
  SpinDetector spin_detector;
  MemoryStall stall;
  ObserverState state;  // it starts afresh with each block

  // The registers of the path that is running.
  Lanes& operator[](Register number) { return values_[number]; }
  Mask undefined(Register number) const { return taints_[number].undefined; }
  void set_defined(Register number, Mask lanes) { taints_[number].undefined &= ~lanes; }
  void set_undefined(Register number, unsigned lane, OriginId origin);
  // `reader` is blamed if the register was never written.
  OriginId origin_of(Register number, unsigned lane, const Instruction& reader) const;
  Lanes& scratch() { return scratch_; }  // for one instruction
  Frame& frame() { return *frame_; }
  void enter(Frame& frame) {
    frame_ = &frame;
    values_ = frame.values.data();
    taints_ = frame.taints.data();
    counts_ = frame.counts;
  }

  // Control flow, for handlers. The active lanes that a handler does not move go on to the next instruction.
  Mask active() const { return active_; }
  Mask live() const { return live_; }
  void jump(const Instruction& from, const Instruction& to, Mask lanes);
  LANE_INLINE void park(Path path) {
    active_ &= ~path.lanes;
    if (!paths_.empty() && joins_parked(path.frame, path.at, path.lanes, path.wait, path.awaited)) return;
    // Field by field, as a copy of what has just been stored in pieces stalls the processor.
    Path& parked = paths_.emplace_back();
    parked.frame = path.frame;
    parked.at = path.at;
    parked.lanes = path.lanes;
    parked.wait = path.wait;
    parked.awaited = path.awaited;
  }
  // Returns the new frame, or null if the stack has no room for it.
  Frame* call(const Instruction& instruction, const Routine& routine, Mask lanes);
  void return_from_call(Mask lanes);
  void exit(Mask lanes);
  std::vector<Path>& paths() { return paths_; }

  // Waits until all live lanes of `members` are at an instruction like this one. Returns the lanes that are
  // there, whose `offered` values are then in `exchange`, or none if `lanes` must wait; the handler runs
  // again later.
  Mask rendezvous(const Instruction& instruction, Mask lanes, Register members, Register offered);
  const Exchange& exchange() const { return exchange_; }

  // The instruction must be one of the running path's function.
  void count(const Instruction& instruction, Counter counter, std::uint64_t amount) {
    counts_[instruction.number][static_cast<std::size_t>(counter)] += amount;
  }
  const LaneCounts& instructions_run() const { return instructions_; }
  std::uint64_t read_clock();

  // Call before a change to anything that blocks share, other than by an Access. If blocks are running
  // independently it does not return, and the launch starts over with its blocks in order.
  void require_order() const;

  FindingLog& log() const;
  // A finding at the instruction, with the kernel, block and thread filled in.
  Finding finding(FindingKind kind, const Instruction& at, unsigned lane, std::string message,
                  std::string hint) const;
  // Logs the finding, placed like that. Another of its kind and severity on that line only adds to its count.
  void report(const Instruction& at, unsigned lane, const Finding& found) const;

 private:
  static void run_path(Warp& warp, Frame* frame, const Instruction* at, Mask entered, bool alone);
  bool joins_parked(const Frame* frame, const Instruction* at, Mask lanes, Wait wait, std::uint32_t awaited);
  Mask guarded_lanes(const Instruction& instruction);
  void charge_instructions(const Instruction& last, Mask lanes, std::uint64_t executed);
  [[noreturn]] void stop_at_budget(const Instruction& last, Mask lanes) const;
  bool complete_rendezvous(bool force);

  Frame* frame_ = nullptr;
  // Those of `frame_`, one load nearer.
  Lanes* values_ = nullptr;
  Taint* taints_ = nullptr;
  InstructionCounts* counts_ = nullptr;

  const Instruction* next_ = nullptr;
  Mask active_ = 0;
  Mask live_ = 0;
  bool has_started_ = false;
  std::vector<Path> paths_;  // all but the one that is running
  Mask arrived_ = 0;         // while a rendezvous completes: the lanes that came
  Lanes scratch_;
  Exchange exchange_{};
  LaneCounts instructions_;
  CycleClock clock_;
};

}  // namespace warpgrade::sim
