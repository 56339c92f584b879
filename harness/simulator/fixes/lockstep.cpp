// The fix for a missing barrier. The line after which it belongs may lie in a branch or in a loop whose
// length differs between threads, where a real barrier cannot stand. So the warps of a block run in lockstep
// instead, as the lanes of one warp do: each waits for its turn before it touches memory, and the turn goes
// to the earliest instruction. Once no thread is left on the line, all of them are where the barrier would
// be.
//
// The race checker hears of that barrier and of nothing else. A run that is free of races thus shows that a
// barrier there is enough, and not merely that lockstep gives the right answer.
#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "simulator/fixes/patches.hpp"

namespace warpgrade::sim {
namespace {

// Where each instruction that waits for its turn stands in the order of execution.
struct TurnOrder {
  std::unordered_map<const Instruction*, std::uint32_t> ranks;
};

struct GrantedTurn {
  const Instruction* instruction = nullptr;
};

// The block's latest access, if it is on a line that a barrier follows.
struct BarrierOwed {
  const Instruction* after = nullptr;
};

void run_in_turn(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Instruction*& granted = warp.state.get<GrantedTurn>().instruction;
  if (granted == &instruction) {
    granted = nullptr;
    return original_handler(warp, instruction)(warp, instruction, lanes);
  }
  // It is counted again when it runs.
  warp.count(instruction, Counter::instructions, -std::uint64_t{1});
  warp.count(instruction, Counter::active_lanes, -std::uint64_t{lane_count(warp.active())});
  warp.park({&warp.frame(), &instruction, warp.active(), Wait::turn});
}

const Instruction& earliest_waiting(Block& block) {
  const auto& ranks = block.launch.device.state.get<TurnOrder>().ranks;
  // As within a warp, a path inside a call comes first.
  const auto order_of = [&](const Path& path) {
    return std::tuple(~path.frame->depth, ranks.at(path.at), path.at->rank);
  };
  const Path* earliest = nullptr;
  for (Warp& warp : block.warps()) {
    for (const Path& path : warp.paths()) {
      if (path.wait == Wait::turn && (earliest == nullptr || order_of(path) < order_of(*earliest)))
        earliest = &path;
    }
  }
  return *earliest->at;  // NOLINT(clang-analyzer-core.NullDereference): the event says that a path waits
}

// A read after a write on one line begins the next round of a loop, even of one that was unrolled.
bool has_passed_barrier(const Device& device, const Instruction& previous, const Instruction& next) {
  const std::vector<Place>& frames = device.locations[next.location].frames;
  if (frames.empty() || !is_same_line(frames.front(), device.locations[previous.location].frames.front()))
    return true;
  const bool splits = device.job.fix->kind == FixKind::split_updates;
  return previous.role == Role::load ? splits && next.role != Role::load : next.role == Role::load;
}

void settle_barrier(Block& block, const Instruction& next) {
  Device& device = block.launch.device;
  const Instruction*& owed = block.state.get<BarrierOwed>().after;
  if (owed != nullptr && has_passed_barrier(device, *owed, next)) {
    for (Warp& warp : block.warps()) {
      if (warp.paths().empty()) continue;
      warp.enter(*warp.paths().front().frame);
      device.observers.notify(BarrierArrival{{warp, *warp.paths().front().at, warp.live()}});
    }
    device.observers.notify(BarrierRelease{block});
  }
  owed = is_on_fixed_line(device, next.location) ? &next : nullptr;
}

bool may_touch_other_threads_data(const Instruction& instruction) {
  return accesses_memory(instruction) &&
         (instruction.space == Space::shared || instruction.space == Space::global ||
          instruction.space == Space::generic);
}

}  // namespace

void add_barriers(Device& device, Routine& routine) {
  const auto closes_loop = [&](const Instruction& instruction) {
    return instruction.role == Role::branch && routine.code[instruction.target].rank <= instruction.rank;
  };
  // No warp may start a loop's next round while another is in this one, by whichever branch it goes back.
  std::unordered_map<std::uint32_t, std::uint32_t> loop_ends;
  for (const Instruction& instruction : routine.code) {
    if (closes_loop(instruction))
      loop_ends[instruction.target] = std::max(loop_ends[instruction.target], instruction.rank);
  }
  for (Instruction& instruction : routine.code) {
    if (!closes_loop(instruction) && !may_touch_other_threads_data(instruction)) continue;
    device.state.get<TurnOrder>().ranks[&instruction] =
        closes_loop(instruction) ? loop_ends[instruction.target] : instruction.rank;
    wrap(device, instruction, run_in_turn);
  }
}

void give_turn(const TurnAwaited& event) {
  const Instruction& next = earliest_waiting(event.block);
  if (accesses_memory(next)) settle_barrier(event.block, next);
  for (Warp& warp : event.block.warps()) {
    for (Path& path : warp.paths()) {
      if (path.wait != Wait::turn || path.at != &next) continue;
      path.wait = Wait::nothing;
      warp.state.get<GrantedTurn>().instruction = &next;
    }
  }
}

}  // namespace warpgrade::sim
