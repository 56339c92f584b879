// A warp's registers, calls and findings. scheduling.cpp runs its paths.
#include "simulator/machine/warp.hpp"

#include <algorithm>

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

Warp::Warp(Block& owner, unsigned number)
    : device(owner.launch.device),
      launch(owner.launch),
      block(owner),
      first_thread(number * warp_size),
      existing(static_cast<Mask>(low_bits(launch.threads - first_thread))),
      stack(owner) {
  for (const unsigned lane : EachLane(existing)) {
    const auto position = launch.operation.block.coordinates(first_thread + lane);
    for (unsigned axis = 0; axis < position.size(); ++axis) thread_index[axis][lane] = position[axis];
  }
}

void Warp::start() {
  live_ = existing;
  spin_detector = {};
  stall = {};
  clock_ = {};
  instructions_.clear();
  state.reset();
  has_started_ = false;
}

Frame* Warp::call(const Instruction& instruction, const Routine& routine, Mask lanes) {
  Frame* callee = stack.open_call(*frame_, instruction, routine, lanes);
  if (callee != nullptr) park({callee, routine.code.data(), lanes});
  return callee;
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

std::uint64_t Warp::read_clock() {
  const std::uint64_t elapsed = clock_.read(instructions_[first_lane(active_)]);
  block.effects.work.cycles_observed = std::max(block.effects.work.cycles_observed, elapsed);
  return launch.first_cycle + elapsed;
}

void Warp::require_order() const {
  if (!launch.runs_in_order()) throw OrderRequired{};
}

FindingLog& Warp::log() const {
  return device.log;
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

void Warp::report(const Instruction& at, unsigned lane, const Finding& found) const {
  log().report({found.kind, at.location, unknown_location, static_cast<std::uint16_t>(found.severity)}, [&] {
    Finding placed = finding(found.kind, at, lane, found.message, found.hint);
    placed.severity = found.severity;
    return placed;
  });
}

}  // namespace warpgrade::sim
