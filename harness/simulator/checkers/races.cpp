// shared-race, global-race and warp-sync. Two accesses of a launch race if they touch one byte, one of them
// writes, they are not both atomic in a scope that holds both threads, and nothing orders them, whatever
// order they happened to run in. In races/, a Shadow finds the candidates and order.hpp knows what is
// ordered.
#include <utility>

#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/races/handoffs.hpp"
#include "simulator/checkers/races/order.hpp"
#include "simulator/checkers/races/reports.hpp"
#include "simulator/checkers/races/shadow.hpp"

namespace warpgrade::sim {
namespace races {
namespace {

// A barrier orders all accesses to shared memory, so its shadow starts afresh after each.
struct SharedShadow {
  static constexpr Tick never = ~Tick{0};

  std::unique_ptr<Shadow> shadow;
  Tick barrier = never;
};

struct SharedShadows {
  std::vector<SharedShadow> by_slot;
};

// Those of a worker's finished blocks.
struct SpareShadows {
  std::vector<SharedShadows> sets;
};

struct GlobalShadows {
  std::unordered_map<const Region*, Shadow> by_region;
};

[[gnu::noinline]] void add_shared_shadow(const Access& access, SharedShadows& shadows, std::size_t slot) {
  std::vector<SharedShadows>& spare = access.warp.block.worker.state.get<SpareShadows>().sets;
  if (shadows.by_slot.empty() && !spare.empty()) {
    shadows = std::move(spare.back());
    spare.pop_back();
  }
  if (slot >= shadows.by_slot.size()) shadows.by_slot.resize(slot + 1);
  std::unique_ptr<Shadow>& shadow = shadows.by_slot[slot].shadow;
  if (!shadow)
    shadow = std::make_unique<Shadow>(access.region->size, access.warp.launch.kernel.orders_selectively);
}

Shadow& shared_shadow(const Access& access, Tick barrier) {
  SharedShadows& shadows = access.warp.block.state.get<SharedShadows>();
  const std::size_t slot = (access.region->base - shared_window.base) / shared_slot_bytes;
  if (slot >= shadows.by_slot.size() || !shadows.by_slot[slot].shadow)
    add_shared_shadow(access, shadows, slot);
  SharedShadow& found = shadows.by_slot[slot];
  if (std::exchange(found.barrier, barrier) != barrier) found.shadow->clear();
  return *found.shadow;
}

[[gnu::noinline]] Shadow& global_shadow(const Access& access) {
  Launch& launch = access.warp.launch;
  auto& shadows = launch.state.get<GlobalShadows>().by_region;
  return shadows.try_emplace(access.region, access.region->size, launch.kernel.orders_selectively)
      .first->second;
}

void judge_touch(const Access& access, const Touch& current, const Touch& earlier) {
  Warp& warp = access.warp;
  const BlockOrder& order = order_of(warp.block);
  const bool is_own = access.region->is_shared() || earlier.time >= order.resumed;
  const std::uint64_t block = is_own ? warp.block.number() : order.launch->block_at(earlier.time);
  const Hazard hazard = hazard_between(current.manner, earlier.manner);
  if (hazard == Hazard::race_between_blocks && block == warp.block.number()) return;
  const Mask unordered = ~lanes_before_warp(warp, block, earlier.warp, earlier.time);
  if (unordered == 0) return;
  const bool in_warp = block == warp.block.number() && earlier.warp == current.warp;
  const std::uint32_t common = current.bytes & earlier.bytes;
  for (const unsigned lane : EachLane(current.lanes_on(common))) {
    const std::uint32_t bytes = current.bytes_of(lane) & common;
    Mask others = earlier.lanes_on(bytes) & unordered;
    if (in_warp) others &= ~lanes_before_lane(warp, lane, earlier.time);
    if (others != 0)
      report_race(access, lane,
                  {hazard, earlier, block, earlier.warp * warp_size + first_lane(others), bytes});
  }
}

// While blocks run independently, the launch itself looks for conflicts in global memory. If it finds one it
// starts over in order, and only then is that memory shadowed here.
void record_access(const Access& access, Judge judge) {
  const Region& region = *access.region;
  const BlockOrder& order = access.warp.block.state.get<BlockOrder>();
  if (region.is_shared()) {
    shared_shadow(access, order.barrier).record(access, order.now, {}, judge);
  } else if (order.launch != nullptr && access.warp.device.job.checks_races) {
    global_shadow(access).record(access, order.now, {order.resumed, order.barrier}, judge);
  }
}

void check_races(const Access& access) {
  if (!access.region->is_shared() &&
      (!access.region->is_global() ||
       (access.instruction.strength == Strength::plain && !access.warp.launch.runs_in_order())))
    return;
  record_access(access, judge_touch);
  if (access.instruction.strength != Strength::plain && access.warp.launch.kernel.orders_selectively)
    hand_off(access);
}

void record_late_write(const LateWrite& event) {
  record_access(event.access, nullptr);
}

void spare_shared_shadows(const BlockEnd& event) {
  SharedShadows& shadows = event.block.state.get<SharedShadows>();
  if (shadows.by_slot.empty()) return;
  for (SharedShadow& one : shadows.by_slot) one.barrier = SharedShadow::never;
  event.block.worker.state.get<SpareShadows>().sets.push_back(std::exchange(shadows, {}));
}

void free_global_shadows(const LaunchEnd& event) {
  event.launch.state.get<GlobalShadows>() = {};
  event.launch.state.get<LaunchOrder>() = {};
}

}  // namespace
}  // namespace races

void subscribe_races(Observers& observers) {
  races::subscribe_order(observers);
  observers.subscribe(races::check_races);
  observers.subscribe(races::record_late_write);
  observers.subscribe(races::note_fence);
  observers.subscribe(races::spare_shared_shadows);
  observers.subscribe(races::free_global_shadows);
}

}  // namespace warpgrade::sim
