#include "simulator/profiler/schedule.hpp"

#include <algorithm>
#include <utility>

namespace warpgrade::sim {
namespace {

// A typical round trip. It only decides how much of one the work in between hides.
constexpr double nominal_round_trip = 400;
constexpr double taken_branch_cycles = 8;

bool goes_to_memory(const MachineInstruction& at) {
  return at.role == MachineRole::global_load || at.role == MachineRole::global_atomic ||
         at.role == MachineRole::local_load || at.role == MachineRole::asynchronous_copy;
}

// These differ little between cards.
double cycles_to_result(const MachineInstruction& at) {
  if (goes_to_memory(at)) return 0;
  if (at.role == MachineRole::shared_atomic || at.role == MachineRole::shared_swap) return 50;
  return at.pipeline == Pipeline::memory || at.role == MachineRole::constant_load ? 26 : 20;
}

class LoneWarp {
 public:
  explicit LoneWarp(double round_trip) : round_trip_(round_trip) {}

  // Returns the cycles that pass, and sets `cause` to the instruction whose result came last.
  double issue(const MachineInstruction& at, std::size_t index, std::size_t& cause) {
    const double before = now_;
    for (unsigned board = 0; board < scoreboard_count; ++board) {
      if ((at.awaited_scoreboards >> board & 1) != 0 && results_[board].first > now_)
        std::tie(now_, cause) = results_[board];
    }
    if (at.role == MachineRole::copy_wait && copies_.first > now_) std::tie(now_, cause) = copies_;
    if (at.role == MachineRole::asynchronous_copy) copies_ = {now_ + round_trip_, index};
    if (at.result_scoreboard < scoreboard_count) {
      auto& result = results_[at.result_scoreboard];
      result = std::max(result, {now_ + (goes_to_memory(at) ? round_trip_ : cycles_to_result(at)), index});
    }
    now_ += std::max<double>(at.stall, 1) + (at.role >= MachineRole::branch ? taken_branch_cycles : 0);
    return now_ - before;
  }

 private:
  double round_trip_;
  double now_ = 0;
  std::array<std::pair<double, std::size_t>, scoreboard_count> results_{};
  std::pair<double, std::size_t> copies_;
};

}  // namespace

std::vector<MachineDelay> schedule_alone(std::span<const MachineInstruction> code,
                                         std::span<const MachineRuns> runs) {
  struct Step {
    double cycles = 0;
    double waits = 0;
    std::size_t load = 0;
    bool has_looped = false;
  };
  std::vector<Step> steps(code.size());
  LoneWarp quick(0);
  LoneWarp slow(nominal_round_trip);
  // Each loop is walked twice, as a round may wait for what the one before has asked for.
  std::size_t steps_left = 16 * code.size();
  for (std::size_t index = 0; index < code.size(); ++index) {
    if (runs[index].count == 0) continue;
    const MachineInstruction& at = code[index];
    Step& step = steps[index];
    std::size_t cause = index;
    step.cycles = quick.issue(at, index, cause);
    const double longer = slow.issue(at, index, cause) - step.cycles;
    const double waits = goes_to_memory(code[cause])
                             ? longer / nominal_round_trip * std::min(runs[index].count, runs[cause].count)
                             : 0;
    if (waits > step.waits) step = {step.cycles, waits, cause, step.has_looped};
    if (at.role == MachineRole::branch && at.target <= index && index - at.target < steps_left &&
        !std::exchange(step.has_looped, true)) {
      steps_left -= index - at.target;
      index = at.target - 1;
    }
  }
  std::vector<MachineDelay> delays(code.size());
  for (std::size_t index = 0; index < code.size(); ++index) {
    const Step& step = steps[index];
    delays[index].cycles = step.cycles * runs[index].count;
    delays[step.load].waits += step.waits;
  }
  return delays;
}

}  // namespace warpgrade::sim
