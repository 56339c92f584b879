// shared-race, global-race and warp-sync, and stream-race where a kernel is the later side.
// Two accesses conflict if one writes and nothing orders them, whatever order they happened to run in.
#include "simulator/checkers/races.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/race_records.hpp"
#include "simulator/checkers/race_reports.hpp"

namespace warpgrade::sim {
namespace {

constexpr unsigned whole_block = warp_size;  // stands beside the numbers of a block's warps

WarpOrder& order_of(Warp& warp) {
  return warp.state.get<WarpOrder>();
}
BlockOrder& order_of(Block& block) {
  return block.state.get<BlockOrder>();
}
LaunchOrder& order_of(Launch& launch) {
  return launch.state.get<LaunchOrder>();
}

std::uint64_t actor(std::uint64_t block, unsigned warp) {
  return block * (whole_block + 1) + warp;
}

void release(Warp& warp) {
  if (!std::exchange(order_of(warp).has_unreleased_fence, false)) return;
  auto& releases = order_of(warp.launch).releases;
  const Time now = warp.device.history.tick();
  for (const Scope scope : {Scope::block, Scope::device}) {
    const WarpOrder::Fenced& fenced = order_of(warp).fenced[static_cast<std::size_t>(scope)];
    if (fenced.own != 0)
      releases[actor(warp.block.number(), warp.first_thread / warp_size)].push_back({fenced.own, now, scope});
    if (fenced.block != 0)
      releases[actor(warp.block.number(), whole_block)].push_back({fenced.block, now, scope});
  }
}

bool was_acquired(Warp& warp, AccessRecord earlier, std::uint64_t block) {
  if (order_of(warp).acquired <= earlier.time()) return false;
  // Atomics on one address are seen in one order, so whoever reads a later one comes after it.
  if (earlier.strength() != Strength::plain && earlier.strength() != Strength::marked_volatile) return true;
  for (const unsigned source : {earlier.thread() / warp_size, whole_block}) {
    const auto found = order_of(warp.launch).releases.find(actor(block, source));
    if (found == order_of(warp.launch).releases.end()) continue;
    const auto& releases = found->second;
    auto next = std::ranges::upper_bound(releases, earlier.time(), {}, &LaunchOrder::Release::at);
    for (; next != releases.end() && next->at < order_of(warp).acquired; ++next) {
      if (next->covers > earlier.time() && (next->scope == Scope::device || block == warp.block.number()))
        return true;
    }
  }
  return false;
}

bool lanes_synchronised(const WarpOrder& order, unsigned lane, AccessRecord earlier) {
  if (earlier.time() < order.whole_sync) return true;
  return !order.partial_sync.empty() &&
         earlier.time() < order.partial_sync[lane][earlier.thread() % warp_size];
}

// How the thread of an earlier access stands to a lane, if nothing orders the two.
std::optional<Relation> unordered_relation(Warp& warp, unsigned lane, AccessRecord earlier) {
  std::uint64_t block = warp.block.number();
  if (earlier.time() < order_of(warp.block).slice_start) {
    const History::Slice slice = warp.device.history.slice_at(earlier.time());
    if (slice.operation != &warp.launch.operation) {
      return slice.operation->precedes(warp.launch.clock) ? std::nullopt
                                                          : std::optional(Relation::other_stream);
    }
    block = slice.block;
  }
  Relation relation = Relation::other_block;
  if (block == warp.block.number()) {
    if (earlier.thread() == warp.first_thread + lane || earlier.time() < order_of(warp.block).last_barrier)
      return std::nullopt;
    relation = earlier.thread() / warp_size == warp.first_thread / warp_size ? Relation::same_warp
                                                                             : Relation::same_block;
    if (relation == Relation::same_warp && lanes_synchronised(order_of(warp), lane, earlier))
      return std::nullopt;
  }
  return was_acquired(warp, earlier, block) ? std::nullopt : std::optional(relation);
}

// Whether the lane stores what the word holds already.
bool stores_same_value(const Access& access, unsigned lane, std::size_t word, AccessRecord earlier) {
  const Instruction& store = access.instruction;
  if (store.role != Role::store || earlier.strength() == Strength::atomic) return false;
  const auto value_of = [&](unsigned of) {
    std::array<std::byte, 4 * sizeof(Word)> bytes{};
    const std::size_t element = ptx::bytes_of(store.type);
    for (unsigned index = 0; index < store.count; ++index)
      std::memcpy(&bytes[index * element], &access.warp[store.in[1 + index]][of], element);
    return bytes;
  };
  // The lanes before it in this very instruction have not stored yet.
  for (const unsigned other : EachLane(access.lanes & (lane_bit(lane) - 1))) {
    if (access.offsets[other] == access.offsets[lane]) return value_of(other) == value_of(lane);
  }
  const std::size_t start = std::max<std::size_t>(word * 4, access.offsets[lane]);
  return std::memcmp(access.region->data + start, &value_of(lane)[start - access.offsets[lane]],
                     std::min(access.width, 4U)) == 0;
}

void fence(Warp& warp, Scope scope) {
  WarpOrder::Fenced& fenced = order_of(warp).fenced[static_cast<std::size_t>(scope)];
  fenced = {warp.device.history.tick(), order_of(warp.block).last_barrier};
  order_of(warp).has_unreleased_fence = true;
}

void check_races(const Access& access) {
  Warp& warp = access.warp;
  const Instruction& instruction = access.instruction;
  if (!access.region->is_shared() && !(access.region->is_global() && warp.device.job.checks_races)) return;
  if (access.writes()) {
    if (instruction.releases) fence(warp, Scope::device);
    check_and_record_writes(access);
    if (instruction.strength != Strength::plain) release(warp);
  } else {
    check_and_record_reads(access);
  }
  if (instruction.observes && instruction.strength != Strength::marked_volatile)
    order_of(warp).acquired = warp.device.history.tick();
}

void note_fence(const Fence& event) {
  fence(event.warp, event.instruction.scope);
}

void resume_launch(const LaunchResume& event) {
  const Launch& launch = event.launch;
  Time horizon = launch.device.history.horizon(launch.clock);
  // A launch is part of its own clock, but its blocks are not ordered among themselves.
  if (launch.operation.started != 0) horizon = std::min(horizon, launch.operation.started);
  order_of(event.launch).horizon = horizon;
}

void resume_block(const BlockResume& event) {
  BlockOrder& order = order_of(event.block);
  order.launch = &order_of(event.block.launch);
  order.slice_start = event.now;
  if (order.last_barrier == 0) order.last_barrier = event.now;
  order.launch->deferred_reads.clear();
}

// Deferred reads are one block's. They must be on record before another block runs, as a write may follow.
void suspend_block(const BlockSuspend& event) {
  record_deferred_reads(event.block);
}

// A barrier orders all that the block has done before all that it does next, and so each warp also takes on
// what the others have acquired and fenced.
void synchronise_block(const BarrierRelease& event) {
  Block& block = event.block;
  order_of(block.launch).deferred_reads.clear();
  order_of(block).last_barrier = block.launch.device.history.tick();
  WarpOrder joined;
  for (Warp& warp : block.warps()) {
    const WarpOrder& order = order_of(warp);
    joined.acquired = std::max(joined.acquired, order.acquired);
    joined.has_unreleased_fence |= order.has_unreleased_fence;
    for (std::size_t scope = 0; scope < joined.fenced.size(); ++scope)
      joined.fenced[scope].block = std::max(joined.fenced[scope].block, order.fenced[scope].own);
  }
  for (Warp& warp : block.warps()) {
    WarpOrder& order = order_of(warp);
    order.acquired = joined.acquired;
    order.has_unreleased_fence = joined.has_unreleased_fence;
    for (std::size_t scope = 0; scope < joined.fenced.size(); ++scope)
      order.fenced[scope].block = joined.fenced[scope].block;
  }
}

void synchronise_lanes(const WarpSync& event) {
  Warp& warp = event.warp;
  const Mask lanes = event.lanes;
  const Time now = warp.device.history.tick();
  if (lanes == warp.live()) {
    order_of(warp).whole_sync = now;
    return;
  }
  auto& known = order_of(warp).partial_sync;
  known.resize(warp_size);
  std::array<Time, warp_size> joined{};
  for (const unsigned lane : EachLane(lanes)) {
    for (unsigned other = 0; other < warp_size; ++other)
      joined[other] = has_lane(lanes, other) ? now : std::max(joined[other], known[lane][other]);
  }
  for (const unsigned lane : EachLane(lanes)) known[lane] = joined;
}

}  // namespace

void judge_conflict(const Access& access, unsigned lane, std::size_t word, AccessRecord current,
                    AccessRecord earlier) {
  if ((current.bytes() & earlier.bytes()) == 0 || may_be_unordered(current.strength(), earlier.strength()))
    return;
  const std::optional<Relation> relation = unordered_relation(access.warp, lane, earlier);
  if (!relation) return;
  report_race(access, lane,
              {earlier, *relation, earlier.wrote() && stores_same_value(access, lane, word, earlier)});
}

void subscribe_races(Observers& observers) {
  observers.subscribe(check_races);
  observers.subscribe(note_fence);
  observers.subscribe(synchronise_lanes);
  observers.subscribe(synchronise_block);
  observers.subscribe(resume_block);
  observers.subscribe(suspend_block);
  observers.subscribe(resume_launch);
}

}  // namespace warpgrade::sim
