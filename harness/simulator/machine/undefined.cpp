#include "simulator/machine/undefined.hpp"

#include <cstring>

#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::size_t most_origins = 1 << 18;
// While blocks run at once. If such a value came to matter, or outlasted its block, they would run again.
constexpr OriginId unnamed_origin = 0;

Origin origin_in(Warp& warp, const Instruction& instruction, unsigned lane) {
  return {instruction.location, &warp.launch.operation, warp.block.number(), warp.first_thread + lane};
}

// The host's writes to mapped memory are not seen, but the garbage that they replace is.
bool still_garbage(const Region& region, std::size_t offset, unsigned bytes) {
  return bytes >= sizeof garbage_word &&
         std::memcmp(region.data + offset, &garbage_word, sizeof garbage_word) == 0;
}

}  // namespace

OriginId Origins::add(const Origin& origin) {
  const auto [first, is_new] = first_at_.try_emplace(origin.location, origins_.size());
  if (!is_new && origins_.size() >= most_origins) return first->second;
  origins_.push_back(origin);
  return static_cast<OriginId>(origins_.size() - 1);
}

Origin Origins::operator[](OriginId id) const {
  return (id & unset_flag) != 0 ? Origin{static_cast<LocationId>(id)} : origins_[id];
}

void require_defined(Warp& warp, const Instruction& instruction, Register value, Mask lanes, Use use) {
  const Mask undefined = warp.undefined(value) & lanes;
  if (undefined == 0 || warp.device.locations.in_library(instruction.location)) return;
  warp.require_order();
  for (const unsigned lane : EachLane(undefined))
    warp.device.observers.notify(
        UndefinedUse{warp.device, warp.origin_of(value, lane, instruction), use, instruction.location});
}

void require_defined_result(Device& device, Region& region, std::size_t offset, std::size_t size,
                            LocationId used_at) {
  if (!region.validity.holds_undefined()) return;
  for (std::size_t at = offset; at < offset + size; ++at) {
    if (region.validity.state(at) != ByteState::undefined) continue;
    device.observers.notify(UndefinedUse{device, region.validity.origin(at), Use::result, used_at});
    at |= 3;
  }
}

std::optional<OriginId> trace_load(const Access& access, unsigned lane, std::size_t offset, unsigned bytes) {
  Region& region = *access.region;

  // A value that is partly defined may be a struct with padding.
  for (std::size_t at = offset; at < offset + bytes; ++at) {
    if (region.validity.state(at) == ByteState::defined) return std::nullopt;
  }
  if (region.validity.state(offset) == ByteState::undefined) return region.validity.origin(offset);
  if (region.is_mapped() && !still_garbage(region, offset, bytes)) return std::nullopt;
  if (!access.warp.launch.runs_in_order()) return unnamed_origin;
  Origin origin = origin_in(access.warp, access.instruction, lane);
  origin.buffer = region.name;
  origin.kind = region.kind;
  origin.allocated_at = region.allocated_at;
  origin.element_bytes = region.element_bytes != 0 ? region.element_bytes : bytes;
  if (region.kind == RegionKind::local) origin.element_bytes = 0;
  origin.offset = static_cast<std::int64_t>(offset);
  return access.warp.device.origins.add(origin);
}

void mark_undefined(const Access& access, std::size_t offset, unsigned bytes, OriginId origin) {
  Region& region = *access.region;
  if (region.is_global()) access.warp.require_order();
  if (region.is_mapped() || region.kind == RegionKind::registered) {
    Device& device = access.warp.device;
    return device.observers.notify(UndefinedUse{device, origin, Use::result, access.instruction.location});
  }
  region.validity.set(offset, bytes, ByteState::undefined, origin);
}

OriginId trace_absent_lane(Warp& warp, const Instruction& shuffle, unsigned lane, unsigned source_lane) {
  if (!warp.launch.runs_in_order()) return unnamed_origin;
  Origin origin = origin_in(warp, shuffle, lane);
  origin.offset = source_lane;
  return warp.device.origins.add(origin);
}

}  // namespace warpgrade::sim
