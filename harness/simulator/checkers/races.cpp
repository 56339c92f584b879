#include "simulator/checkers/races.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/checkers/race_reports.hpp"
#include "simulator/checkers/stamping.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr unsigned whole_block = warp_size;  // stands beside the numbers of a block's warps

std::uint64_t actor(std::uint64_t block, unsigned warp) {
  return block * (whole_block + 1) + warp;
}

void release(Warp& warp) {
  if (!std::exchange(warp.order.has_unreleased_fence, false)) return;
  auto& releases = warp.launch.order.releases;
  const Time now = warp.device.history.tick();
  for (const FenceScope scope : {FenceScope::block, FenceScope::device}) {
    const WarpOrder::Fenced& fenced = warp.order.fenced[static_cast<std::size_t>(scope)];
    if (fenced.own != 0)
      releases[actor(warp.block.number(), warp.first_thread / warp_size)].push_back({fenced.own, now, scope});
    if (fenced.block != 0)
      releases[actor(warp.block.number(), whole_block)].push_back({fenced.block, now, scope});
  }
}

bool was_acquired(const Warp& warp, AccessRecord earlier, std::uint64_t block) {
  if (warp.order.acquired <= earlier.time()) return false;
  // Atomics on one address are seen in one order, so whoever reads a later one comes after it.
  if (earlier.strength() != Strength::plain && earlier.strength() != Strength::marked_volatile) return true;
  for (const unsigned source : {earlier.thread() / warp_size, whole_block}) {
    const auto found = warp.launch.order.releases.find(actor(block, source));
    if (found == warp.launch.order.releases.end()) continue;
    const auto& releases = found->second;
    auto next = std::ranges::upper_bound(releases, earlier.time(), {}, &LaunchOrder::Release::at);
    for (; next != releases.end() && next->at < warp.order.acquired; ++next) {
      if (next->covers > earlier.time() &&
          (next->scope == FenceScope::device || block == warp.block.number()))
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
std::optional<Relation> unordered_relation(const Warp& warp, unsigned lane, AccessRecord earlier) {
  std::uint64_t block = warp.block.number();
  if (earlier.time() < warp.block.order.slice_start) {
    const History::Slice slice = warp.device.history.slice_at(earlier.time());
    if (slice.operation != &warp.launch.operation) {
      return slice.operation->precedes(warp.launch.clock) ? std::nullopt
                                                          : std::optional(Relation::other_stream);
    }
    block = slice.block;
  }
  Relation relation = Relation::other_block;
  if (block == warp.block.number()) {
    if (earlier.thread() == warp.first_thread + lane || earlier.time() < warp.block.order.last_barrier)
      return std::nullopt;
    relation = earlier.thread() / warp_size == warp.first_thread / warp_size ? Relation::same_warp
                                                                             : Relation::same_block;
    if (relation == Relation::same_warp && lanes_synchronised(warp.order, lane, earlier)) return std::nullopt;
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

}  // namespace

void judge_conflict(const Access& access, unsigned lane, std::size_t word, AccessRecord current,
                    AccessRecord earlier) {
  if ((current.bytes() & earlier.bytes()) == 0 || may_meet(current.strength(), earlier.strength())) return;
  const std::optional<Relation> relation = unordered_relation(access.warp, lane, earlier);
  if (!relation) return;
  report_race(access, lane,
              {earlier, *relation, earlier.wrote() && stores_same_value(access, lane, word, earlier)});
}

void check_races(const Access& access) {
  Warp& warp = access.warp;
  const Instruction& instruction = access.instruction;
  if (!access.region->is_shared() && !(access.region->is_global() && warp.device.job.checks_races)) return;
  if (access.writes()) {
    if (instruction.releases) fence(warp, FenceScope::device);
    stamp_writes(access);
    if (instruction.strength != Strength::plain) release(warp);
  } else {
    stamp_reads(access);
  }
  if (instruction.acquires) warp.order.acquired = warp.device.history.tick();
}

void begin_turn(Block& block) {
  BlockOrder& order = block.order;
  order.slice_start = block.launch.device.history.begin_slice(block.launch.operation, block.number());
  if (order.started == 0) order.started = order.last_barrier = order.slice_start;
  block.launch.order.deferred_reads.clear();
}

void interrupt_turn(Block& block) {
  stamp_deferred_reads(block);
}

void synchronise_block(Block& block) {
  block.launch.order.deferred_reads.clear();
  block.order.last_barrier = block.launch.device.history.tick();
  WarpOrder joined;
  for (const Warp& warp : block.warps()) {
    joined.acquired = std::max(joined.acquired, warp.order.acquired);
    joined.has_unreleased_fence |= warp.order.has_unreleased_fence;
    for (std::size_t scope = 0; scope < joined.fenced.size(); ++scope) {
      joined.fenced[scope].block = std::max(joined.fenced[scope].block, warp.order.fenced[scope].own);
    }
  }
  for (Warp& warp : block.warps()) {
    warp.order.acquired = joined.acquired;
    warp.order.has_unreleased_fence = joined.has_unreleased_fence;
    for (std::size_t scope = 0; scope < joined.fenced.size(); ++scope)
      warp.order.fenced[scope].block = joined.fenced[scope].block;
  }
}

void synchronise_lanes(Warp& warp, Mask lanes) {
  const Time now = warp.device.history.tick();
  if (lanes == warp.live()) {
    warp.order.whole_sync = now;
    return;
  }
  auto& known = warp.order.partial_sync;
  known.resize(warp_size);
  std::array<Time, warp_size> joined{};
  for (const unsigned lane : EachLane(lanes)) {
    for (unsigned other = 0; other < warp_size; ++other)
      joined[other] = has_lane(lanes, other) ? now : std::max(joined[other], known[lane][other]);
  }
  for (const unsigned lane : EachLane(lanes)) known[lane] = joined;
}

void fence(Warp& warp, FenceScope scope) {
  WarpOrder::Fenced& fenced = warp.order.fenced[static_cast<std::size_t>(scope)];
  fenced = {warp.device.history.tick(), warp.block.order.last_barrier};
  warp.order.has_unreleased_fence = true;
}

}  // namespace warpgrade::sim
