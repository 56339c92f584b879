#include "simulator/machine/call_stack.hpp"

#include <algorithm>

#include "simulator/machine/launch.hpp"
#include "simulator/machine/limits.hpp"

namespace warpgrade::sim {
namespace {

constexpr Word garbage_register = Word{garbage_word} << 32 | garbage_word;

// Frames are larger here than on a GPU, which passes arguments in registers.
std::size_t room_for_calls(const Device& device) {
  constexpr std::size_t factor = 8;
  constexpr std::size_t largest_limit = 128 << 10;
  return std::max(model::stack_bytes, factor * std::min(device.stack_limit, largest_limit));
}

}  // namespace

CallStack::CallStack(Block& block)
    : block_(block),
      bytes_per_lane_(
          round_up(block.launch.kernel.frame_bytes +
                       (block.launch.kernel.calls_functions ? room_for_calls(block.launch.device) : 0),
                   16)) {}

Region& CallStack::memory() {
  if (memory_.data == nullptr) {
    memory_.kind = RegionKind::local;
    memory_.name = "the thread's local memory";
    memory_.allocate(warp_size * bytes_per_lane_);
  }
  return memory_;
}

std::unique_ptr<Frame> CallStack::make_frame(const Routine& routine) {
  Tally& tally = block_.worker.tally;
  tally.register_bytes += routine.register_count * sizeof(Lanes);
  limits::register_megabytes.require(tally.register_bytes >> 20);
  auto made = std::make_unique<Frame>();
  Frame& frame = *made;
  Lanes garbage;
  garbage.fill(garbage_register);
  frame.routine = &routine;
  frame.values.assign(routine.register_count, garbage);
  frame.origins = decltype(frame.origins)(routine.register_count);
  frame.first_taints.resize(routine.register_count);
  frame.values[routine.frame_pointer].fill(stack_start);
  frame.first_taints[routine.frame_pointer].undefined = 0;
  for (const auto& [number, bits] : routine.literals) {
    frame.values[number].fill(bits);
    frame.first_taints[number].undefined = 0;
  }
  frame.counts = tally.counts.try_emplace(&routine, routine.code.size()).first->second.data();
  return made;
}

Frame& CallStack::open(Frame& frame, Mask lanes, std::uint32_t offset) {
  const Routine& routine = *frame.routine;
  frame.lanes = lanes;
  frame.taints = frame.first_taints;
  // What the frame's last user has left must not show, as who that was is a matter of chance.
  for (const Register unset : routine.read_before_set) frame.values[unset].fill(garbage_register);
  if (std::exchange(frame.stack_offset, offset) != offset)
    frame.values[routine.frame_pointer].fill(stack_start + offset);
  if (routine.frame_bytes > 0) {
    for (const unsigned lane : EachLane(lanes))
      memory().validity.set(offset_of(lane, offset), routine.frame_bytes, ByteState::unwritten);
  }
  return frame;
}

Frame& CallStack::open_kernel(Mask lanes) {
  auto& spare = block_.spare_frames;
  if (spare.empty()) spare.push_back(make_frame(block_.launch.kernel));
  kernel_frame_ = std::move(spare.back());
  spare.pop_back();
  return open(*kernel_frame_, lanes, 0);
}

void CallStack::close_kernel() {
  if (kernel_frame_) block_.spare_frames.push_back(std::move(kernel_frame_));
}

Frame* CallStack::open_call(Frame& caller, const Instruction& call, const Routine& callee, Mask lanes) {
  constexpr std::size_t frame_alignment = 64;
  const auto offset = static_cast<std::uint32_t>(round_up(caller.stack_end() + 1, frame_alignment));
  if (offset + callee.frame_bytes > bytes_per_lane_) return nullptr;
  const auto unused = std::ranges::find_if(
      frames_, [&](const auto& frame) { return frame->lanes == 0 && frame->routine == &callee; });
  Frame& frame =
      open(unused != frames_.end() ? **unused : *frames_.emplace_back(make_frame(callee)), lanes, offset);
  frame.caller = &caller;
  frame.call = &call;
  frame.depth = caller.depth + 1;
  return &frame;
}

}  // namespace warpgrade::sim
