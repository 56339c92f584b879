// A warp's function calls: the registers of each call, and every lane's stack in local memory.
#pragma once

#include <memory>

#include "simulator/machine/counts.hpp"
#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

class Block;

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
  std::vector<Taint> first_taints;  // as they are on entry: only literals and the frame pointer are defined
  Zeroed<std::array<OriginId, warp_size>> origins;
  InstructionCounts* counts = nullptr;  // the worker's, for each instruction of the routine

  std::uint32_t stack_end() const { return stack_offset + routine->frame_bytes; }
};

class CallStack {
 public:
  explicit CallStack(Block& block);

  // The kernel's own frame. Once it is closed another warp of the block may get it.
  Frame& open_kernel(Mask lanes);
  void close_kernel();
  // Returns the callee's frame, or null if the stack has no room for it.
  Frame* open_call(Frame& caller, const Instruction& call, const Routine& callee, Mask lanes);

  // All lanes' stacks, one after the other.
  Region& memory();
  // Where in memory() a lane has an offset of its own stack.
  std::size_t offset_of(unsigned lane, std::uint32_t offset) const { return lane * bytes_per_lane_ + offset; }

 private:
  Frame& open(Frame& frame, Mask lanes, std::uint32_t offset);
  std::unique_ptr<Frame> make_frame(const Routine& routine);

  Block& block_;
  std::size_t bytes_per_lane_;
  std::unique_ptr<Frame> kernel_frame_;
  std::vector<std::unique_ptr<Frame>> frames_;  // of calls
  Region memory_;
};

}  // namespace warpgrade::sim
