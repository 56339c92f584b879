#include "simulator/machine/access.hpp"

#include "simulator/machine/launch.hpp"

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

// The offsets that an access may have in a region.
struct Bounds {
  Word shift;                // from a register's value to the offset
  std::uint32_t upper_bits;  // those of the upper half that count
  std::uint32_t last;
  std::uint32_t base;
};

// Sets the offsets, and returns the candidates whose offsets are in bounds and aligned.
Mask place_lanes(Access& access, const Lanes& addresses, const Bounds& given, Mask candidates) {
  const Bounds bounds = given;
  const std::uint32_t misalignment = access.width - 1;
  Offsets offsets;
  const Mask lanes = candidates & lanes_where([&](unsigned lane) {
                       const Word whole = addresses[lane] + bounds.shift;
                       const std::uint32_t offset = offsets[lane] = static_cast<std::uint32_t>(whole);
                       const std::uint32_t stray =
                           (static_cast<std::uint32_t>(whole >> 32) & bounds.upper_bits) |
                           ((offset + bounds.base) & misalignment);
                       return (stray == 0) & (offset <= bounds.last);
                     });
  const auto first = static_cast<std::uint32_t>(addresses[first_lane(candidates)] + bounds.shift);
  for (unsigned lane = 0; lane < warp_size; ++lane)
    access.offsets[lane] = first ^ only_if((lanes & lane_bits[lane]) != 0, offsets[lane] ^ first);
  return lanes;
}

void find_pattern(Access& access) {
  access.span = span_of(access.offsets);
  const std::uint32_t first = access.offsets[0];
  const std::uint32_t width = access.width;
  std::uint32_t gaps = ~access.lanes;
  for (unsigned lane = 0; lane < warp_size; ++lane) gaps |= access.offsets[lane] - first - lane * width;
  access.pattern = gaps == 0 ? Pattern::contiguous : Pattern::scattered;
  if (access.span.lowest == access.span.highest) access.pattern = Pattern::uniform;
}

// Addresses in these spaces have 32 bits. Zero for the others.
Word window_of(Space space) {
  if (space == Space::shared) return shared_window.base;
  return space == Space::local ? local_window.base : 0;
}

void note_footprint(const Access& access) {
  Launch& launch = access.warp.launch;
  const auto [entry, first_touch] = launch.footprints.try_emplace(access.region);
  if (first_touch && access.region->kind == RegionKind::registered)
    launch.device.fetch_registered(*access.region);
  // The host is meant to write a flag that a kernel polls.
  if (!access.writes() && access.instruction.strength != Strength::plain) return;
  Footprint::Range& range = access.writes() ? entry->second.written : entry->second.read;
  const Span span = access.span;
  range.add(span.lowest, span.highest - span.lowest + std::size_t{access.width});
  const Instruction& instruction = access.instruction;
  launch.operation.signals_host |= instruction.reaches_host || (instruction.role == Role::store &&
                                                                instruction.strength != Strength::plain);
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

// The offsets are left for gather() to set.
inline Access::Access(Warp& by, const Instruction& running)
    : warp(by), instruction(running), width(running.type_bytes * running.count) {}

Accesses::Accesses(Warp& warp, const Instruction& instruction, Mask lanes)
    : access_(warp, instruction), remaining_(lanes) {
  if ((warp.undefined(instruction.in[0]) & lanes) != 0)
    require_defined(warp, instruction, instruction.in[0], lanes, Use::address);
}

// A load may overwrite its own address, but only in the lanes that are done.
inline Word Accesses::address_of(unsigned lane) const {
  return generic_address(access_.warp, access_.instruction, lane);
}

// Takes the lanes that may use the region of the first remaining one. False if that lane itself may not.
inline bool Accesses::gather() {
  const unsigned leader = first_lane(remaining_);
  Region* region = access_.region = region_near(access_.warp, address_of(leader));
  if (region == nullptr) return false;
  const Extent extent = visible_extent(access_.warp, *region);
  if (extent.size < access_.width || (access_.writes() && region->kind == RegionKind::constant)) return false;
  const Instruction& instruction = access_.instruction;
  const Bounds bounds{instruction.offset - extent.base, window_of(instruction.space) == 0 ? ~0U : 0,
                      static_cast<std::uint32_t>(extent.size - access_.width),
                      static_cast<std::uint32_t>(extent.base)};
  access_.lanes = fastest<place_lanes>()(access_, access_.warp[instruction.in[0]], bounds, remaining_);
  if (region->kind == RegionKind::local) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
      access_.offsets[lane] += access_.warp.stack.offset_of(lane, 0);
  }
  fastest<find_pattern>()(access_);
  return has_lane(access_.lanes, leader);
}

bool Accesses::next() {
  while (remaining_ != 0 && !gather()) {
    const unsigned lane = first_lane(remaining_);
    reject_address(access_, lane, address_of(lane));
    rejected_ |= lane_bit(lane);
    remaining_ &= remaining_ - 1;
  }
  if (remaining_ == 0) return false;
  remaining_ &= ~access_.lanes;
  if (access_.region->is_mapped() || access_.region->kind == RegionKind::registered) note_footprint(access_);
  if (!access_.writes() && access_.region->is_shared()) access_.warp.stall.note_shared_load();
  if (!access_.writes() && access_.region->is_global()) access_.warp.stall.note_global_load();
  access_.warp.device.observers.notify(access_);
  return true;
}

bool peek(Warp& warp, unsigned lane, Word address, std::span<std::byte> bytes) {
  const Region* region = region_near(warp, address);
  if (region == nullptr) return false;
  const Extent extent = visible_extent(warp, *region);
  const Word offset = address - extent.base;
  if (bytes.size() > extent.size || offset > extent.size - bytes.size()) return false;
  read_region(*region, region->kind == RegionKind::local ? warp.stack.offset_of(lane, offset) : offset,
              bytes);
  return true;
}

}  // namespace warpgrade::sim
