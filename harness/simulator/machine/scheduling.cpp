// How a warp runs its paths: which is next, when they part and join, and how they meet in warp operations.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "simulator/machine/launch.hpp"
#include "simulator/parallel/monitor.hpp"

namespace warpgrade::sim {
namespace {

// A path inside a call comes first, as the paths in its caller may be waiting just after that call.
bool runs_before(const Path& first, const Path& second) {
  if (first.frame->depth != second.frame->depth) return first.frame->depth > second.frame->depth;
  return first.at->rank < second.at->rank;
}

}  // namespace

LANE_INLINE Mask Warp::guarded_lanes(const Instruction& instruction) {
  if ((undefined(instruction.guard) & active_) != 0)
    require_defined(*this, instruction, instruction.guard, active_, Use::branch);
  const Mask truth = true_lanes(values_[instruction.guard]);
  return active_ & (instruction.guard_negated ? ~truth : truth);
}

LANE_INLINE void Warp::charge_instructions(const Instruction& last, Mask lanes, std::uint64_t executed) {
  instructions_.add(lanes, existing, executed);
  block.effects.work.instructions += executed;
  std::uint64_t& left = block.worker.instructions_left;
  if (executed >= left) stop_at_budget(last, lanes);
  left -= executed;
}

// The simulator's inner loop. It ends when the lanes part or wait or, if other paths could join them, at a
// new basic block, since paths can join nowhere else.
LANE_INLINE void Warp::run_path(Warp& warp, Frame* frame, const Instruction* at, Mask entered, bool alone) {
  warp.enter(*frame);
  warp.active_ = entered;
  const std::uint64_t active_count = std::popcount(entered);
  const std::uint64_t allowed = warp.block.worker.instructions_left;
  InstructionCounts* const counts = frame->counts;
  std::uint64_t executed = 0;
  const Instruction* last = nullptr;
  do {
    InstructionCounts& own = counts[at->number];
    own[static_cast<std::size_t>(Counter::instructions)] += 1;
    own[static_cast<std::size_t>(Counter::active_lanes)] += active_count;
    const Mask lanes = at->guard == no_register ? entered : warp.guarded_lanes(*at);
    last = at++;
    if (last->role < Role::branch) {
      if (lanes != 0) last->run(warp, *last, lanes);
    } else if (lanes != 0) {
      warp.next_ = at;
      last->run(warp, *last, lanes);
      at = warp.next_;
    }
  } while (++executed < allowed && warp.active_ == entered && !warp.stall.is_stalled() &&
           (alone || !at->starts_block));
  if (warp.active_ != 0) warp.park({frame, at, warp.active_});
  warp.charge_instructions(*last, entered, executed);
}

Progress Warp::run() {
  const auto run_on = fastest<run_path>();
  if (!std::exchange(has_started_, true)) {
    run_on(*this, &stack.open_kernel(live_), launch.kernel.code.data(), live_, true);
    if (stall.end()) return Progress::stalled;
  }
  while (paths_.size() == 1 && paths_[0].wait == Wait::nothing) {
    const Path only = paths_[0];
    paths_.clear();
    run_on(*this, only.frame, only.at, only.lanes, true);
    if (stall.end()) return Progress::stalled;
  }
  while (!paths_.empty()) {
    if (paths_.size() == 1 && paths_[0].wait == Wait::barrier) return Progress::at_barrier;
    auto best = paths_.end();
    unsigned runnable = 0;
    bool spins = false;
    for (auto path = paths_.begin(); path != paths_.end(); ++path) {
      spins |= path->wait == Wait::others;
      if (path->wait != Wait::nothing) continue;
      if (runnable++ == 0 || runs_before(*path, *best)) best = path;
    }
    if (runnable > 0) {
      const Path path = *best;
      paths_.erase(best);
      run_on(*this, path.frame, path.at, path.lanes, runnable == 1);
      if (stall.end()) return Progress::stalled;
    } else if (complete_rendezvous(false)) {
      continue;
    } else if (std::ranges::count(paths_, Wait::turn, &Path::wait) > 0) {
      return Progress::awaiting_turn;
    } else if (spins) {
      for (Path& path : std::exchange(paths_, {})) {
        if (path.wait == Wait::others) path.wait = Wait::nothing;
        park(path);
      }
      return Progress::spinning;
    } else if (!complete_rendezvous(true)) {
      return Progress::at_barrier;
    }
  }
  stack.close_kernel();
  return Progress::finished;
}

[[gnu::noinline]] void Warp::stop_at_budget(const Instruction& last, Mask lanes) const {
  device.log.stop(finding(
      FindingKind::timeout, last, first_lane(lanes),
      fmt::format("the kernels did not end within {} warp instructions", device.job.limits.instructions),
      "Look for a loop that never ends, a wait for a value that no thread writes, or far too much work."));
}

bool Warp::joins_parked(const Frame* frame, const Instruction* at, Mask lanes, Wait wait,
                        std::uint32_t awaited) {
  for (Path& other : paths_) {
    if (other.frame == frame && other.at == at && other.wait == wait && other.awaited == awaited) {
      other.lanes |= lanes;
      return true;
    }
  }
  return false;
}

void Warp::jump(const Instruction& from, const Instruction& to, Mask lanes) {
  const bool goes_back = to.rank <= from.rank;
  const bool spins = goes_back && spin_detector.end_round();
  if (goes_back && block.worker.monitor != nullptr) block.worker.monitor->note_backward_branch();
  if (lanes != active_) device.observers.notify(Divergence{{*this, from, lanes}});
  if (lanes == active_ && !spins) {
    next_ = &to;
  } else {
    park({frame_, &to, lanes, spins ? Wait::others : Wait::nothing});
  }
}

Mask Warp::rendezvous(const Instruction& instruction, Mask lanes, Register members, Register offered) {
  if (arrived_ != 0) return arrived_;
  Mask awaited = 0;
  const Lanes& masks = values_[members];
  const Lanes& offers = values_[offered];
  for_lanes(lanes, [&](std::size_t lane) { awaited |= static_cast<Mask>(masks[lane]); });
  fastest<write_lanes>()(exchange_.values, offers, lanes);
  exchange_.undefined = (exchange_.undefined & ~lanes) | (undefined(offered) & lanes);
  for (const unsigned lane : EachLane(undefined(offered) & lanes))
    exchange_.origins[lane] = origin_of(offered, lane, instruction);
  if ((awaited & live_ & ~lanes) == 0) return lanes;
  park({frame_, &instruction, lanes, Wait::rendezvous, awaited});
  return 0;
}

// With `force`, the missing lanes can never come, and those that are there go on without them.
bool Warp::complete_rendezvous(bool force) {
  for (const Path& waiting : paths_) {
    if (waiting.wait != Wait::rendezvous) continue;
    const Path first = waiting;
    const auto takes_part = [&](const Path& path) {
      return path.wait == Wait::rendezvous && path.at->run == first.at->run &&
             (path.lanes == first.lanes || (path.lanes & first.awaited) != 0);
    };
    std::vector<Path> party;
    std::ranges::copy_if(paths_, std::back_inserter(party), takes_part);
    Mask present = 0;
    for (const Path& path : party) present |= path.lanes;
    const Mask missing = first.awaited & live_ & ~present;
    if (missing != 0 && !force) continue;
    if (missing != 0) device.observers.notify(MissingLanes{*this, first, missing});
    std::erase_if(paths_, takes_part);
    arrived_ = present;
    for (const Path& path : party) {
      enter(*path.frame);
      path.at->run(*this, *path.at, path.lanes);
      park({path.frame, path.at + 1, path.lanes});
    }
    arrived_ = 0;
    return true;
  }
  return false;
}

}  // namespace warpgrade::sim
