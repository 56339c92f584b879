#include "simulator/checkers/races/reports.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim::races {
namespace {

enum class Relation : std::uint8_t { same_warp, same_block, other_block };

// Why a race is only a warning.
enum class Excuse : std::uint8_t { none, same_value, precheck };

struct Race {
  const Access& access;
  unsigned lane;
  const Conflict& conflict;
  Manner manner = manner_of(access.instruction);

  Relation relation() const {
    if (conflict.block != access.warp.block.number()) return Relation::other_block;
    return conflict.thread / warp_size == access.warp.first_thread / warp_size ? Relation::same_warp
                                                                               : Relation::same_block;
  }
  bool involves(Manner one) const { return manner == one || conflict.earlier.manner == one; }
  bool involves_atomic() const {
    return writes_atomically(manner) || writes_atomically(conflict.earlier.manner);
  }
};

const char* verb(Manner manner) {
  if (!writes(manner)) return "reads";
  return writes_atomically(manner) ? "atomically updates" : "writes";
}

// Whether the lane stores what those bytes hold already.
bool stores_same_value(const Race& race) {
  const Access& access = race.access;
  const Instruction& store = access.instruction;
  const Manner earlier = race.conflict.earlier.manner;
  if (store.role != Role::store || !writes(earlier) || writes_atomically(earlier)) return false;
  const auto value_of = [&](unsigned of) {
    std::array<std::byte, 4 * sizeof(Word)> bytes{};
    const std::size_t element = ptx::bytes_of(store.type);
    for (unsigned index = 0; index < store.count; ++index) {
      const Word value = access.warp[store.in[1 + index]][of];
      std::memcpy(&bytes[index * element], &value, element);
    }
    return bytes;
  };
  const std::size_t offset = access.offsets[race.lane];
  const auto own = value_of(race.lane);
  // The lanes before it in this very instruction have not stored yet.
  for (const unsigned other : EachLane(access.lanes & (lane_bit(race.lane) - 1))) {
    if (access.offsets[other] == offset) return value_of(other) == own;
  }
  for (const unsigned byte : EachLane(race.conflict.bytes >> (offset % sector_size))) {
    if (access.region->data[offset + byte] != own[byte]) return false;
  }
  return true;
}

// Lockstep does not help two lanes that store in one instruction, or that both read before both update.
bool races_in_lockstep(const Race& race) {
  const Access& access = race.access;
  const unsigned other = race.conflict.thread % warp_size;
  if (!access.writes() || !has_lane(access.lanes, other) ||
      access.offsets[other] != access.offsets[race.lane])
    return false;
  return writes(race.conflict.earlier.manner) ? other < race.lane && !writes_atomically(race.manner)
                                              : writes_atomically(race.manner);
}

FindingKind kind_of(const Race& race, Excuse excuse) {
  if (race.relation() == Relation::same_warp && excuse != Excuse::precheck && !races_in_lockstep(race))
    return FindingKind::warp_sync;
  return race.access.region->is_shared() ? FindingKind::shared_race : FindingKind::global_race;
}

const char* hint_between_blocks(const Race& race) {
  if (race.conflict.hazard == Hazard::race_between_blocks) {
    return "An atomic with the scope of a block, such as atomicAdd_block, is atomic only among that block's "
           "threads. Use the form without _block for data that blocks share.";
  }
  if (race.access.warp.launch.grid_workspace != 0) {
    return "Put grid.sync() between the two accesses, as __syncthreads() does not reach across blocks. A "
           "loop "
           "needs one after the data is written, and another before it is overwritten.";
  }
  if (race.access.warp.launch.kernel.orders_selectively && !race.involves_atomic()) {
    return "To hand data to another block, call __threadfence() after writing it and before setting the "
           "flag; "
           "__threadfence_block() does not reach that far. A lock also needs the fence after it is taken, "
           "and "
           "all who use the data must take the same lock.";
  }
  return "Blocks run in any order, and __syncthreads() does not reach across them. Give each element to one "
         "block, combine with an atomic, or do the second step in another kernel. A flag or lock needs "
         "__threadfence() before it is set.";
}

// Null unless the kernel may take a lock, and a barrier would then be the wrong advice.
const char* hint_for_lock(const Race& race) {
  const std::vector<Instruction>& code = race.access.warp.launch.kernel.code;
  const auto may_lock = [](const Instruction& instruction) {
    return instruction.idiom == Idiom::swap && instruction.observes;
  };
  if (std::ranges::none_of(code, may_lock) || race.conflict.hazard == Hazard::race_between_blocks)
    return nullptr;
  if (race.involves_atomic()) {
    return race.involves(Manner::write) ? "An atomic protects only itself, and not a plain store beside it. "
                                          "If this is a lock, release it with "
                                          "atomicExch after a __threadfence(). Otherwise finish the store "
                                          "first: before a __syncthreads() within a "
                                          "block, and in an earlier kernel across blocks."
                                        : nullptr;
  }
  if (race.relation() == Relation::other_block) return nullptr;
  return "If a lock is meant to protect this, call __threadfence() after taking it and again before "
         "releasing it, and let all "
         "who use the data take the same lock. Otherwise put __syncthreads() between the two accesses.";
}

const char* hint_for(const Race& race, FindingKind kind, Excuse excuse) {
  if (excuse == Excuse::same_value) {
    return "Both store the same value. If it is meant to be stored once, that does no harm, and one thread "
           "is enough. If each "
           "thread is meant to add its share, as in *n += 1, updates are lost: use an atomic such as "
           "atomicAdd.";
  }
  if (excuse == Excuse::precheck) {
    return "The read only decides whether to do the atomic. If a needless one does no harm, as with "
           "atomicMax, read the value as "
           "volatile or with cuda::atomic_ref to say so. If it does, as with atomicAdd, decide by the value "
           "that the atomic returns.";
  }
  if (const char* hint = hint_for_lock(race)) return hint;
  if (kind == FindingKind::warp_sync) {
    return "The lanes of a warp need not run in lockstep, even on volatile memory. Put __syncwarp() between "
           "the two accesses, or exchange the values with __shfl_down_sync.";
  }
  if (race.involves(Manner::read) && race.involves_atomic()) {
    return "An atomic protects only itself, and not a plain read beside it. Use the old value that the "
           "atomic "
           "returns, or read once all updates are done: after __syncthreads() within a block, and in another "
           "kernel across blocks.";
  }
  if (race.relation() == Relation::other_block) return hint_between_blocks(race);
  if (writes(race.conflict.earlier.manner) && writes(race.manner)) {
    return "Give each thread an element of its own, combine with an atomic, or put __syncthreads() between "
           "the two writes.";
  }
  if (race.access.warp.launch.kernel.orders_selectively) {
    return "Put __syncthreads() between the two accesses. Any other barrier orders only the threads that "
           "take part in it, and "
           "only what they have done before they arrive. A flag needs a fence before it is set.";
  }
  return "Put __syncthreads() between the two accesses. A loop needs one after the data is written, and "
         "another before it is overwritten.";
}

std::string side_text(const Race& race, std::uint64_t block, unsigned thread) {
  const Operation& operation = race.access.warp.launch.operation;
  std::string text = "thread " + thread_text(operation.block, thread);
  if (race.relation() == Relation::other_block) text += " of block " + thread_text(operation.grid, block);
  return text;
}

Finding describe_race(const Race& race, FindingKind kind, Excuse excuse) {
  const Access& access = race.access;
  Warp& warp = access.warp;
  const Touch& earlier = race.conflict.earlier;
  Finding finding = warp.finding(kind, access.instruction, race.lane, "", hint_for(race, kind, excuse));
  if (excuse != Excuse::none) finding.severity = Severity::warning;
  const std::string element =
      name_element(finding, *access.region, static_cast<std::int64_t>(access.offsets[race.lane]),
                   ptx::bytes_of(access.instruction.type));
  std::string other = side_text(race, race.conflict.block, race.conflict.thread);
  if (race.relation() == Relation::same_warp) other += " of the same warp";
  finding.message = fmt::format("{} {} {} and {} {} it, with nothing to order the two",
                                side_text(race, warp.block.number(), warp.first_thread + race.lane),
                                verb(race.manner), element, other, verb(earlier.manner));
  warp.device.locations.relate(finding, earlier.location,
                               fmt::format("{} {} it here", other, verb(earlier.manner)));
  return finding;
}

}  // namespace

void report_race(const Access& access, unsigned lane, const Conflict& conflict) {
  const Locations& locations = access.warp.device.locations;
  const LocationId location = access.instruction.location;
  if (locations.in_library(location) && locations.in_library(conflict.earlier.location)) return;
  const Race race{access, lane, conflict};
  Excuse excuse = stores_same_value(race) ? Excuse::same_value : Excuse::none;
  if (conflict.hazard == Hazard::stale_precheck) excuse = Excuse::precheck;
  const FindingKind kind = kind_of(race, excuse);
  access.warp.log().report({kind, location, conflict.earlier.location, static_cast<std::uint16_t>(excuse)},
                           [&] { return describe_race(race, kind, excuse); });
}

}  // namespace warpgrade::sim::races
