#include "sim/machine/access.hpp"

#include "sim/check/bounds.hpp"
#include "sim/check/costs.hpp"
#include "sim/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

struct Extent {
  Word base = 0;
  std::size_t size = 0;
};

// A thread sees only its own stack, and only as far as its innermost frame.
Extent visible_extent(Warp& warp, const Region& region) {
  if (region.kind == RegionKind::local) return {local_window.base + stack_start, warp.frame().stack_end()};
  return {region.base, region.freed ? 0 : region.size};
}

void note_footprint(const Access& access) {
  Launch& launch = access.warp.launch;
  const auto [entry, first_touch] = launch.footprints.try_emplace(access.region);
  if (first_touch && access.region->kind == RegionKind::registered)
    launch.device.fetch_registered(*access.region);
  // The host is meant to write a flag that a kernel polls.
  if (!access.writes() && access.instruction.strength != Strength::plain) return;
  Footprint::Range& range = access.writes() ? entry->second.written : entry->second.read;
  for (const unsigned lane : EachLane(access.lanes)) range.add(access.offsets[lane], access.width);
  const Instruction& instruction = access.instruction;
  launch.operation.signals_host |= instruction.reaches_host || (instruction.role == Role::store &&
                                                                instruction.strength != Strength::plain);
}

}  // namespace

const char* Access::noun() const {
  if (instruction.role == Role::atomic) return "atomic update";
  return writes() ? "write" : "read";
}

Region* region_near(Warp& warp, Word address) {
  if (shared_window.holds(address)) return warp.block.shared_region(address);
  if (local_window.holds(address)) return &warp.stacks();
  if (parameter_window.holds(address)) return &warp.launch.parameters;
  return warp.device.memory.nearest(address);
}

Accesses::Accesses(Warp& warp, const Instruction& instruction, Mask lanes)
    : access_{warp, instruction, ptx::bytes_of(instruction.type) * instruction.count}, remaining_(lanes) {
  require_defined(warp, instruction, instruction.in[0], lanes, Use::address);
  Word window = 0;
  if (instruction.space == Space::shared) window = shared_window.base;
  if (instruction.space == Space::local) window = local_window.base;
  const Word significant = window == 0 ? ~Word{0} : low_bits(32);
  const Word offset = instruction.offset;
  const Lanes& base = warp[instruction.in[0]];
  for (unsigned lane = 0; lane < warp_size; ++lane)
    addresses_[lane] = window + ((base[lane] + offset) & significant);
}

// Takes the lanes that may use the region of the first remaining one. False if that lane itself may not.
bool Accesses::gather() {
  const unsigned leader = first_lane(remaining_);
  Region* region = access_.region = region_near(access_.warp, addresses_[leader]);
  if (region == nullptr) return false;
  const Extent extent = visible_extent(access_.warp, *region);
  if (extent.size < access_.width || (access_.writes() && region->kind == RegionKind::constant)) return false;
  const Word last = extent.size - access_.width;
  const Word misalignment = access_.width - 1;
  // The top bit of a difference shows an offset that is out of range, without a branch.
  Word outside = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Word offset = access_.offsets[lane] = addresses_[lane] - extent.base;
    outside |= (offset | (last - offset) | (0 - (addresses_[lane] & misalignment))) >> 63 << lane;
  }
  access_.lanes = remaining_ & ~static_cast<Mask>(outside);
  if (region->kind == RegionKind::local) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
      access_.offsets[lane] += access_.warp.stack_offset(lane, 0);
  }
  return has_lane(access_.lanes, leader);
}

bool Accesses::next() {
  while (remaining_ != 0 && !gather()) {
    const unsigned lane = first_lane(remaining_);
    report_bad_access(access_, lane, addresses_[lane]);
    rejected_ |= lane_bit(lane);
    remaining_ &= remaining_ - 1;
  }
  if (remaining_ == 0) return false;
  remaining_ &= ~access_.lanes;
  if (access_.region->is_mapped() || access_.region->kind == RegionKind::registered) note_footprint(access_);
  if (!access_.writes() && access_.region->is_shared()) access_.warp.note_shared_load();
  if (!access_.writes() && access_.region->is_global()) access_.warp.note_global_load();
  count_costs(access_);
  check_races(access_);
  return true;
}

bool peek(Warp& warp, unsigned lane, Word address, std::span<std::byte> bytes) {
  const Region* region = region_near(warp, address);
  if (region == nullptr) return false;
  const Extent extent = visible_extent(warp, *region);
  const Word offset = address - extent.base;
  if (bytes.size() > extent.size || offset > extent.size - bytes.size()) return false;
  read_region(*region, region->kind == RegionKind::local ? warp.stack_offset(lane, offset) : offset, bytes);
  return true;
}

}  // namespace warpgrade::sim
