// A warp's state: its frames, stacks and registers.
#include <algorithm>

#include "simulator/machine/warp.hpp"

#include "simulator/machine/launch.hpp"
#include "simulator/machine/limits.hpp"

namespace warpgrade::sim {

Warp::Warp(Block& owner, unsigned number)
    : device(owner.launch.device),
      launch(owner.launch),
      block(owner),
      first_thread(number * warp_size),
      existing(static_cast<Mask>(low_bits(launch.threads - first_thread))),
      line_counts_(&launch.tally.lines),
      stack_bytes_(round_up(
          launch.kernel.frame_bytes + (launch.kernel.calls_functions ? model::stack_bytes : 0), 16)) {
  for (const unsigned lane : EachLane(existing)) {
    const auto position = launch.operation.block.coordinates(first_thread + lane);
    for (unsigned axis = 0; axis < position.size(); ++axis) thread_index[axis][lane] = position[axis];
  }
}

void Warp::start() {
  live_ = existing;
  has_read_shared_ = false;
  poll_hash_ = previous_poll_hash_ = 0;
  clock_reads_ = clock_skipped_ = 0;
  instructions_.clear();
  shared_words_.clear();
  order.restart();
  paths_ = {{&open_frame(launch.kernel, live_, 0), launch.kernel.code.data(), live_}};
}

Warp::Effort Warp::effort() const {
  return {instructions_.most(), shared_words_.most(), shared_words_.sum(existing)};
}

Region& Warp::stacks() {
  if (stacks_.data == nullptr) {
    stacks_.kind = RegionKind::local;
    stacks_.name = "the thread's local memory";
    stacks_.allocate(warp_size * stack_bytes_);
  }
  return stacks_;
}

Frame& Warp::open_frame(const Routine& routine, Mask lanes, std::uint32_t offset) {
  const auto unused = std::ranges::find_if(
      frames_, [&](const auto& frame) { return frame->lanes == 0 && frame->routine == &routine; });
  Frame& frame = unused != frames_.end() ? **unused : *frames_.emplace_back(std::make_unique<Frame>());
  if (frame.routine == nullptr) {
    launch.register_bytes += routine.register_count * sizeof(Lanes);
    limits::register_megabytes.require(launch.register_bytes >> 20);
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
  }
  frame.lanes = lanes;
  frame.stack_offset = offset;
  frame.taints = frame.first_taints;
  frame.values[routine.frame_pointer].fill(stack_start + offset);
  if (routine.frame_bytes > 0) {
    for (const unsigned lane : EachLane(lanes))
      stacks().validity.set(stack_offset(lane, offset), routine.frame_bytes, ByteState::unwritten);
  }
  // Decoding a function adds locations.
  if (line_counts_->size() < device.locations.size()) line_counts_->resize(device.locations.size());
  return frame;
}

void Warp::enter(Frame& frame) {
  frame_ = &frame;
  values_ = frame.values.data();
  taints_ = frame.taints.data();
}

Frame* Warp::call(const Instruction& instruction, const Routine& routine, Mask lanes) {
  constexpr std::size_t frame_alignment = 64;
  const auto offset = static_cast<std::uint32_t>(round_up(frame_->stack_end() + 1, frame_alignment));
  if (offset + routine.frame_bytes > stack_bytes_) return nullptr;
  Frame& callee = open_frame(routine, lanes, offset);
  callee.caller = frame_;
  callee.call = &instruction;
  callee.depth = frame_->depth + 1;
  park({&callee, routine.code.data(), lanes});
  return &callee;
}

void Warp::return_from_call(Mask lanes) {
  frame_->lanes &= ~lanes;
  park({frame_->caller, frame_->call + 1, lanes});
}

void Warp::exit(Mask lanes) {
  for (Frame* frame = frame_; frame != nullptr; frame = frame->caller) frame->lanes &= ~lanes;
  active_ &= ~lanes;
  live_ &= ~lanes;
}

void Warp::set_undefined(Register number, unsigned lane, OriginId origin) {
  taints_[number].undefined |= lane_bit(lane);
  taints_[number].traced |= lane_bit(lane);
  frame_->origins.get()[number][lane] = origin;
}

OriginId Warp::origin_of(Register number, unsigned lane, const Instruction& reader) const {
  return has_lane(taints_[number].traced, lane) ? frame_->origins.get()[number][lane]
                                                : Origins::unset_variable(reader.location);
}

// A loop that waits for the clock would use up the instruction budget, so there the clock runs ever faster.
std::uint64_t Warp::read_clock() {
  constexpr std::uint64_t patient_reads = 64;
  constexpr std::uint64_t cycles_per_instruction = 4;
  if (++clock_reads_ > patient_reads)
    clock_skipped_ = std::min(clock_skipped_ + clock_skipped_ / 64 + 16, Word{1} << 50);
  const std::uint64_t elapsed =
      cycles_per_instruction * (instructions_[first_lane(active_)] + clock_reads_) + clock_skipped_;
  launch.cycles_observed = std::max(launch.cycles_observed, elapsed);
  return launch.first_cycle + elapsed;
}

Finding Warp::finding(FindingKind kind, const Instruction& at, unsigned lane, std::string message,
                      std::string hint) const {
  Finding finding{kind, std::move(message), std::move(hint)};
  device.locations.place(finding, at.location);
  for (const Frame* frame = frame_; frame != nullptr && frame->call != nullptr && finding.line == 0;
       frame = frame->caller) {
    device.locations.place(finding, frame->call->location);
  }
  if (finding.line == 0) device.locations.place(finding, launch.operation.issued_at);
  set_thread(finding, launch.operation, block.number(), first_thread + lane);
  return finding;
}

}  // namespace warpgrade::sim
