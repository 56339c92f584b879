// Fixes for threads that have no element of their own. They should load their part of a tile, with zeros
// where there is no data, and store no result. One program has them leave too early, and another lets them
// store.
#include <algorithm>

#include "simulator/fixes/patches.hpp"
#include "simulator/machine/access.hpp"

namespace warpgrade::sim {
namespace {

struct IdleLanes {
  Mask lanes = 0;
};

void stay(Warp& warp, const Instruction& /*leave*/, Mask lanes) {
  warp.state.get<IdleLanes>().lanes |= lanes;
}

void run_unless_result(Warp& warp, const Instruction& write, Mask lanes) {
  for (const unsigned lane : EachLane(lanes & warp.state.get<IdleLanes>().lanes)) {
    const Region* region = region_near(warp, generic_address(warp, write, lane));
    if (region != nullptr && region->is_global()) lanes &= ~lane_bit(lane);
  }
  run_guarded(warp, write, lanes);
}

// A thread shows that it has no element by a stray read, or by having nothing defined to store.
void run_finding_idle(Warp& warp, const Instruction& access, Mask lanes) {
  Mask& idle = warp.state.get<IdleLanes>().lanes;
  if (access.role == Role::load) {
    idle |= lanes & ~lanes_in_bounds(warp, access, lanes);
    return run_guarded(warp, access, lanes);
  }
  if (access.space != Space::shared && access.space != Space::local)
    idle |= lanes & warp.undefined(access.in[1]);
  run_unless_result(warp, access, lanes);
}

}  // namespace

void silence_idle_threads(Device& device, Routine& routine) {
  if (!device.job.fix->buffers.empty()) return drop_writes_of_stray_values(device, routine);
  for (Instruction& instruction : routine.code) {
    if (accesses_memory(instruction)) wrap(device, instruction, run_finding_idle);
  }
}

void keep_threads_for_barriers(Device& device, Routine& routine) {
  std::uint32_t first_barrier = ~std::uint32_t{0};
  std::uint32_t last_barrier = 0;
  for (const Instruction& instruction : routine.code) {
    if (instruction.role != Role::barrier) continue;
    first_barrier = std::min(first_barrier, instruction.rank);
    last_barrier = std::max(last_barrier, instruction.rank);
  }
  if (first_barrier > last_barrier) return;
  guard_accesses(device, routine);
  for (Instruction& instruction : routine.code) {
    const bool skips_barriers =
        instruction.role == Role::leave ||
        (instruction.role == Role::branch && routine.code[instruction.target].rank > last_barrier);
    if (skips_barriers && instruction.guard != no_register && instruction.rank < first_barrier)
      instruction.run = stay;
    if (instruction.role == Role::store || instruction.role == Role::atomic)
      instruction.run = run_unless_result;
  }
}

}  // namespace warpgrade::sim
