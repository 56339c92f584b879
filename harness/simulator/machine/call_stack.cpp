#include "simulator/machine/call_stack.hpp"

#include <algorithm>

#include "simulator/machine/launch.hpp"
#include "simulator/machine/limits.hpp"

namespace warpgrade::sim {

CallStack::CallStack(Launch& launch)
    : launch_(launch),
      bytes_per_lane_(round_up(
          launch.kernel.frame_bytes + (launch.kernel.calls_functions ? model::stack_bytes : 0), 16)) {}

Region& CallStack::memory() {
  if (memory_.data == nullptr) {
    memory_.kind = RegionKind::local;
    memory_.name = "the thread's local memory";
    memory_.allocate(warp_size * bytes_per_lane_);
  }
  return memory_;
}

Frame& CallStack::add_frame(const Routine& routine) {
  launch_.register_bytes += routine.register_count * sizeof(Lanes);
  limits::register_megabytes.require(launch_.register_bytes >> 20);
  Frame& frame = *frames_.emplace_back(std::make_unique<Frame>());
  Lanes garbage;
  garbage.fill(Word{garbage_word} << 32 | garbage_word);
  frame.routine = &routine;
  frame.values.assign(routine.register_count, garbage);
  frame.origins = decltype(frame.origins)(routine.register_count);
  frame.first_taints.resize(routine.register_count);
  frame.first_taints[routine.frame_pointer].undefined = 0;
  for (const auto& [number, bits] : routine.literals) {
    frame.values[number].fill(bits);
    frame.first_taints[number].undefined = 0;
  }
  frame.counts = launch_.counts.try_emplace(&routine, routine.code.size()).first->second.data();
  return frame;
}

Frame& CallStack::open(const Routine& routine, Mask lanes, std::uint32_t offset) {
  const auto unused = std::ranges::find_if(
      frames_, [&](const auto& frame) { return frame->lanes == 0 && frame->routine == &routine; });
  Frame& frame = unused != frames_.end() ? **unused : add_frame(routine);
  frame.lanes = lanes;
  frame.stack_offset = offset;
  frame.taints = frame.first_taints;
  frame.values[routine.frame_pointer].fill(stack_start + offset);
  if (routine.frame_bytes > 0) {
    for (const unsigned lane : EachLane(lanes))
      memory().validity.set(offset_of(lane, offset), routine.frame_bytes, ByteState::unwritten);
  }
  return frame;
}

Frame& CallStack::open_kernel(Mask lanes) {
  return open(launch_.kernel, lanes, 0);
}

Frame* CallStack::open_call(Frame& caller, const Instruction& call, const Routine& callee, Mask lanes) {
  constexpr std::size_t frame_alignment = 64;
  const auto offset = static_cast<std::uint32_t>(round_up(caller.stack_end() + 1, frame_alignment));
  if (offset + callee.frame_bytes > bytes_per_lane_) return nullptr;
  Frame& frame = open(callee, lanes, offset);
  frame.caller = &caller;
  frame.call = &call;
  frame.depth = caller.depth + 1;
  return &frame;
}

}  // namespace warpgrade::sim
