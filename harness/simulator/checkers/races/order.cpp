#include "simulator/checkers/races/order.hpp"

#include <algorithm>
#include <utility>

#include "simulator/machine/launch.hpp"
#include "simulator/machine/limits.hpp"

namespace warpgrade::sim::races {
namespace {

unsigned warp_number(const Warp& warp) {
  return warp.first_thread / warp_size;
}

void resume_order(const BlockResume& event) {
  Launch& launch = event.block.launch;
  if (!launch.runs_in_order()) return;
  BlockOrder& order = order_of(event.block);
  order.launch = &launch.state.get<LaunchOrder>();
  order.now = std::max(order.now, order.launch->now);
  order.resumed = order.tick();
  order.launch->slices.push_back({order.resumed, event.block.number()});
}

void synchronise_lanes(const WarpSync& event) {
  Warp& warp = event.warp;
  BlockOrder& order = order_of(warp.block);
  const Tick now = order.tick();
  if (order.handoffs) {
    Mask& seen_by = order.handoffs->warps[warp_number(warp)].seen_by;
    if ((seen_by & event.lanes) != 0) seen_by |= event.lanes;
  }
  if (event.lanes == warp.live()) {
    order.warp_synced[warp_number(warp)] = now;
    return;
  }
  order.lane_synced.resize(warp.launch.threads);
  LaneTicks joined{};
  for (const unsigned lane : EachLane(event.lanes)) {
    const LaneTicks& known = order.lane_synced[warp.first_thread + lane];
    for (unsigned other = 0; other < warp_size; ++other)
      joined[other] = std::max(joined[other], known[other]);
  }
  for (const unsigned lane : EachLane(event.lanes)) joined[lane] = now;
  for (const unsigned lane : EachLane(event.lanes)) order.lane_synced[warp.first_thread + lane] = joined;
}

void hand_over(Warp& warp, Mask lanes, Knowledge& to) {
  to.join(knowledge_of(warp));
  to.ordered.join(past_of(warp, lanes));
}

void note_release(const Release& event) {
  hand_over(event.warp, event.lanes, handoffs_of(event.warp.block).released[event.key]);
}

void note_acquire(const Acquire& event) {
  knowledge_of(event.warp).join(handoffs_of(event.warp.block).released[event.key]);
}

void note_arrival(const BarrierArrival& event) {
  if (event.expected == 0) return;
  hand_over(event.warp, event.lanes, handoffs_of(event.warp.block).arrivals[event.barrier]);
}

void pass_named_barrier(Block& block, unsigned barrier) {
  const Knowledge arrived = std::exchange(handoffs_of(block).arrivals[barrier], {});
  for (Warp& warp : block.warps()) {
    const auto waits = [&](const Path& path) {
      return path.wait == Wait::barrier && path.awaited == barrier;
    };
    if (std::ranges::any_of(warp.paths(), waits)) knowledge_of(warp).join(arrived);
  }
}

void pass_barrier(const BarrierRelease& event) {
  if (!event.whole_block) return pass_named_barrier(event.block, event.barrier);
  BlockOrder& order = order_of(event.block);
  order.barrier = order.tick();
  if (!order.handoffs || !std::exchange(order.handoffs->warps_differ, false)) return;
  Knowledge joined;
  for (const Knowledge& known : order.handoffs->warps) joined.join(known);
  std::ranges::fill(order.handoffs->warps, joined);
}

}  // namespace

void Knowledge::join(const Knowledge& other) {
  ordered.join(other.ordered);
  fenced.join(other.fenced);
  seen.join(other.seen);
  if (other.seen_by != 0) seen_by = all_lanes;
}

std::uint64_t LaunchOrder::block_at(Tick time) const {
  return std::prev(std::ranges::upper_bound(slices, time, {}, &Slice::start))->block;
}

Tick BlockOrder::tick() {
  if (++now > limits::synchronisations.most) limits::synchronisations.require(now);
  if (launch != nullptr) launch->now = now;
  return now;
}

BlockOrder& order_of(Block& block) {
  return block.state.get<BlockOrder>();
}

Handoffs& handoffs_of(Block& block) {
  std::unique_ptr<Handoffs>& handoffs = order_of(block).handoffs;
  if (!handoffs) {
    handoffs = std::make_unique<Handoffs>();
    handoffs->warps.resize(block.warps().size());
  }
  return *handoffs;
}

Knowledge& knowledge_of(Warp& warp) {
  Handoffs& handoffs = handoffs_of(warp.block);
  handoffs.warps_differ = true;
  return handoffs.warps[warp_number(warp)];
}

Clock past_of(Warp& warp, Mask lanes) {
  BlockOrder& order = order_of(warp.block);
  LaneTicks ticks;
  ticks.fill(order.warp_synced[warp_number(warp)]);
  for (const unsigned lane : EachLane(order.lane_synced.empty() ? 0 : lanes)) {
    const LaneTicks& known = order.lane_synced[warp.first_thread + lane];
    for (unsigned other = 0; other < warp_size; ++other) ticks[other] = std::max(ticks[other], known[other]);
  }
  const Tick now = order.tick();
  for (const unsigned lane : EachLane(lanes)) ticks[lane] = now;
  Clock past = Clock::of_warp(warp.block.number(), warp_number(warp), ticks);
  if (order.barrier != 0) past.join(Clock::of_block(warp.block.number(), order.barrier));
  past.join(knowledge_of(warp).ordered);
  return past;
}

Mask lanes_before_warp(Warp& warp, std::uint64_t block, unsigned other_warp, Tick time) {
  const BlockOrder& order = order_of(warp.block);
  if (block == warp.block.number() &&
      (time < order.barrier || (other_warp == warp_number(warp) && time < order.warp_synced[other_warp])))
    return all_lanes;
  if (!order.handoffs) return 0;
  return order.handoffs->warps[warp_number(warp)].ordered.covered_lanes(block, other_warp, time);
}

Mask lanes_before_lane(Warp& warp, unsigned lane, Tick time) {
  const BlockOrder& order = order_of(warp.block);
  if (order.lane_synced.empty()) return lane_bit(lane);
  const LaneTicks& known = order.lane_synced[warp.first_thread + lane];
  return lane_bit(lane) | lanes_where([&](unsigned other) { return known[other] > time; });
}

void subscribe_order(Observers& observers) {
  observers.subscribe(resume_order);
  observers.subscribe(synchronise_lanes);
  observers.subscribe(note_release);
  observers.subscribe(note_acquire);
  observers.subscribe(note_arrival);
  observers.subscribe(pass_barrier);
}

}  // namespace warpgrade::sim::races
