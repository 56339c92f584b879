#include "sim/check/races.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/check/race_reports.hpp"
#include "sim/machine/launch.hpp"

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

bool was_acquired(const Warp& warp, Stamp earlier, std::uint64_t block) {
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

bool lanes_synchronised(const WarpOrder& order, unsigned lane, Stamp earlier) {
  if (earlier.time() < order.whole_sync) return true;
  return !order.partial_sync.empty() &&
         earlier.time() < order.partial_sync[lane][earlier.thread() % warp_size];
}

// How the thread of an earlier access stands to a lane, if nothing orders the two.
std::optional<Relation> unordered_relation(const Warp& warp, unsigned lane, Stamp earlier) {
  std::uint64_t block = warp.block.number();
  if (earlier.time() < warp.block.order.slice_start) {
    const History::Slice& slice = warp.device.history.slice_at(earlier.time());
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
bool stores_same_value(const Access& access, unsigned lane, std::size_t word, Stamp earlier) {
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

[[gnu::noinline]] void judge(const Access& access, unsigned lane, std::size_t word, Stamp current,
                             Stamp earlier) {
  if ((current.bytes() & earlier.bytes()) == 0 || may_meet(current.strength(), earlier.strength())) return;
  const std::optional<Relation> relation = unordered_relation(access.warp, lane, earlier);
  if (!relation) return;
  report_race(access, lane,
              {earlier, *relation, earlier.wrote() && stores_same_value(access, lane, word, earlier)});
}

// The times that sort earlier stamps without looking anything up.
struct Epochs {
  Time settled;  // older ones are ordered before this access
  Time launch;
  Time slice;
  Time barrier;

  // Grows with the number of writers that could conflict with the earlier reader but not with this thread.
  unsigned distance(Stamp reader, unsigned thread) const {
    const Time time = reader.time();
    if (time >= std::max(slice, barrier)) return reader.thread() ^ thread;
    if (time < settled || time >= slice) return 0;
    return time < launch ? 4096 : 2048;
  }
  bool is_ordered(Stamp stamp, unsigned thread) const {
    const Time time = stamp.time();
    return time < settled || (time >= slice && (time < barrier || stamp.thread() == thread));
  }
};

template <bool writes>
void check_lanes(const Access& access) {
  const Warp& warp = access.warp;
  const BlockOrder& block = warp.block.order;
  const bool shared = access.region->is_shared();
  const Epochs epochs{shared ? block.last_barrier : warp.launch.order.horizon, warp.launch.operation.started,
                      block.slice_start, block.last_barrier};
  const Stamp common =
      Stamp::of(warp.device.history.now(), access.instruction.location, access.instruction.strength, writes);
  const unsigned words = (access.width + 3) / 4;
  const auto byte_mask = static_cast<unsigned>(low_bits(std::min(access.width, 4U)));
  const unsigned first_thread = warp.first_thread;
  Cell* cells = access.region->cells();
  unsigned exchanged = 0;
  for (const unsigned lane : EachLane(access.lanes)) {
    const unsigned thread = first_thread + lane;
    const Word offset = access.offsets[lane];
    const Stamp current = common.with(thread, byte_mask << (offset % 4));
    exchanged += static_cast<unsigned>(cells[offset / 4].write.thread() != thread);
    for (std::size_t word = offset / 4; word < offset / 4 + words; ++word) {
      Cell& cell = cells[word];
      if (!epochs.is_ordered(cell.write, thread)) judge(access, lane, word, current, cell.write);
      if constexpr (writes) {
        if (!epochs.is_ordered(cell.last_read, thread)) judge(access, lane, word, current, cell.last_read);
        if (!epochs.is_ordered(cell.distant_read, thread))
          judge(access, lane, word, current, cell.distant_read);
        // Later atomics will not conflict with this one, but may with the plain write that it replaces.
        if (current.strength() == Strength::atomic && cell.write.strength() == Strength::plain &&
            cell.write.time() >= epochs.settled) {
          cell.distant_read = cell.write;
        }
        cell.write = current;
      } else {
        if (epochs.distance(cell.last_read, thread) > epochs.distance(cell.distant_read, thread))
          cell.distant_read = cell.last_read;
        cell.last_read = current;
      }
    }
  }
  if (!writes && shared)
    access.warp.count(access.instruction, Counter::shared_exchanged_bytes,
                      std::uint64_t{exchanged} * access.width);
}

}  // namespace

void check_races(const Access& access) {
  Warp& warp = access.warp;
  const Instruction& instruction = access.instruction;
  if (!access.region->is_shared() && !(access.region->is_global() && warp.device.job.checks_races)) return;
  if (access.writes()) {
    if (instruction.releases) fence(warp, FenceScope::device);
    check_lanes<true>(access);
    if (instruction.strength != Strength::plain) release(warp);
  } else {
    check_lanes<false>(access);
  }
  if (instruction.acquires) warp.order.acquired = warp.device.history.tick();
}

void synchronise_block(Block& block) {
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
