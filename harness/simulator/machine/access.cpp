#include "simulator/machine/access.hpp"

#include "simulator/machine/launch.hpp"
#include "simulator/machine/placing.hpp"
#include "simulator/parallel/monitor.hpp"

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

// The allocation that an instruction has used is the first to try next time.
LANE_INLINE Region* likely_region(Warp& warp, const Instruction& instruction, Word address) {
  if (shared_window.holds(address)) return warp.block.shared_region(address);
  auto& regions = warp.block.worker.recent_regions;
  Region*& recent = regions[instruction.number % regions.size()];
  if (recent != nullptr && address - recent->base < recent->size && !recent->freed) return recent;
  Region* region = region_near(warp, address);
  if (region != nullptr && region->kind != RegionKind::local) recent = region;
  return region;
}

// Addresses in these spaces have 32 bits. Zero for the others.
Word window_of(Space space) {
  if (space == Space::shared) return shared_window.base;
  return space == Space::local ? local_window.base : 0;
}

[[gnu::noinline]] void note_footprint(const Access& access) {
  Warp& warp = access.warp;
  const Instruction& instruction = access.instruction;
  const bool signals = instruction.reaches_host ||
                       (instruction.role == Role::store && instruction.strength != Strength::plain);
  const bool is_registered = access.region->kind == RegionKind::registered;
  // The host is meant to write a flag that a kernel polls.
  const bool polls = !access.writes() && instruction.strength != Strength::plain;
  if (signals || is_registered || polls) warp.require_order();
  const auto [entry, first_touch] = warp.block.worker.tally.footprints.try_emplace(access.region);
  if (first_touch && is_registered) warp.device.fetch_registered(*access.region);
  if (polls) return;
  Footprint::Range& range = access.writes() ? entry->second.written : entry->second.read;
  const Span span = access.span;
  range.add(span.lowest, span.highest - span.lowest + std::size_t{access.width});
  if (signals) warp.launch.operation.signals_host = true;
}

LANE_INLINE void note_global(const Access& access) {
  Block& block = access.warp.block;
  if (access.region->is_mapped() || access.region->kind == RegionKind::registered) note_footprint(access);
  if (!access.writes()) access.warp.stall.note_global_load();
  if (access.instruction.observes) block.note_global_poll();
  if (block.worker.monitor != nullptr) block.worker.monitor->note(access);
}

AddressFault classify(const Access& access, Word address) {
  const Region* region = access.region;
  if (region == nullptr) return AddressFault::out_of_bounds;
  if (region->freed) return AddressFault::freed;
  const bool inside = region->kind == RegionKind::local || region->holds(address, 1);
  return inside && address % access.width != 0 ? AddressFault::misaligned : AddressFault::out_of_bounds;
}

// The simulator goes on after any bad access, but the host hears of those that a GPU would trap.
DeviceFault fault_on_hardware(AddressFault fault, const Region* region, Word address) {
  // A GPU maps memory in pages this large, and notices no overrun within one.
  constexpr std::int64_t hardware_page = 2 << 20;
  if (fault == AddressFault::misaligned) return DeviceFault::misaligned_address;
  if (region == nullptr) return DeviceFault::illegal_address;
  const auto offset = static_cast<std::int64_t>(address - region->base);
  const bool far =
      offset < -hardware_page || offset > static_cast<std::int64_t>(region->size) + hardware_page;
  return region->is_global() && far ? DeviceFault::illegal_address : DeviceFault::none;
}

[[gnu::noinline]] void reject_address(const Access& access, unsigned lane, Word address) {
  access.warp.require_order();
  Device& device = access.warp.device;
  const AddressFault fault = classify(access, address);
  if (device.fault == DeviceFault::none) device.fault = fault_on_hardware(fault, access.region, address);
  device.observers.notify(BadAccess{access, lane, address, fault});
}

}  // namespace

const char* Access::noun() const {
  if (instruction.role == Role::atomic) return "atomic update";
  return writes() ? "write" : "read";
}

Word generic_address(Warp& warp, const Instruction& instruction, unsigned lane) {
  const Word address = warp[instruction.in[0]][lane] + instruction.offset;
  const Word window = window_of(instruction.space);
  return window == 0 ? address : window + (address & low_bits(32));
}

Region* region_near(Warp& warp, Word address) {
  if (shared_window.holds(address)) return warp.block.shared_region(address);
  if (local_window.holds(address)) return &warp.stack.memory();
  if (parameter_window.holds(address)) return &warp.launch.parameters;
  return warp.device.memory.nearest(address);
}

// A load may overwrite its own address, but only in the lanes that are done.
inline Word Accesses::address_of(unsigned lane) const {
  return generic_address(access_.warp, access_.instruction, lane);
}

// Takes the lanes that may use the region of the first remaining one. False if that lane itself may not.
LANE_INLINE bool Accesses::gather() {
  const unsigned leader = first_lane(remaining_);
  Region* region = access_.region = likely_region(access_.warp, access_.instruction, address_of(leader));
  if (region == nullptr) return false;
  const Extent extent = visible_extent(access_.warp, *region);
  if (extent.size < access_.width || (access_.writes() && region->kind == RegionKind::constant)) return false;
  const Instruction& instruction = access_.instruction;
  const Bounds bounds{instruction.offset - extent.base, window_of(instruction.space) == 0 ? ~0U : 0,
                      static_cast<std::uint32_t>(extent.size - access_.width),
                      static_cast<std::uint32_t>(extent.base)};
  const Lanes& addresses = access_.warp[instruction.in[0]];
  if (region->kind != RegionKind::local && place_all(access_, addresses, bounds, remaining_)) return true;
  place_each(access_, addresses, bounds, remaining_);
  return has_lane(access_.lanes, leader);
}

bool Accesses::take_next() {
  while (remaining_ != 0 && !gather()) {
    const unsigned lane = first_lane(remaining_);
    reject_address(access_, lane, address_of(lane));
    rejected_ |= lane_bit(lane);
    remaining_ &= remaining_ - 1;
  }
  if (remaining_ == 0) return false;
  remaining_ &= ~access_.lanes;
  if (access_.region->is_global()) {
    note_global(access_);
  } else if (!access_.writes()) {
    if (access_.region->is_shared()) access_.warp.stall.note_shared_load();
  } else if (access_.region->kind == RegionKind::parameters) {
    access_.warp.require_order();
  }
  access_.warp.device.observers.notify(access_);
  return true;
}

bool peek(Warp& warp, unsigned lane, Word address, std::span<std::byte> bytes) {
  Region* region = region_near(warp, address);
  if (region == nullptr || region->freed) return false;
  if (Monitor* monitor = warp.block.worker.monitor; monitor != nullptr && region->is_global())
    monitor->note_unobserved_read(*region);
  const Extent extent = visible_extent(warp, *region);
  const Word offset = address - extent.base;
  if (bytes.size() > extent.size || offset > extent.size - bytes.size()) return false;
  read_region(*region, region->kind == RegionKind::local ? warp.stack.offset_of(lane, offset) : offset,
              bytes);
  return true;
}

}  // namespace warpgrade::sim
