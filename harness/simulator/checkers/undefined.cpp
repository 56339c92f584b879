#include "simulator/checkers/undefined.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::size_t most_origins = 1 << 18;

const char* consequence(Use use) {
  switch (use) {
    case Use::branch: return "decides a branch";
    case Use::address: return "is used in an address";
    case Use::printed: return "is printed";
    case Use::result: break;
  }
  return "reaches the result";
}

const char* hint_for(RegionKind kind) {
  if (kind == RegionKind::static_shared || kind == RegionKind::dynamic_shared) {
    return "Shared memory starts with garbage, and a thread that has returned early fills nothing. Write "
           "every slot that is read, a neutral value such as 0 "
           "where there is no data; "
           "multiplying garbage by zero is not safe, as it may be NaN.";
  }
  if (kind == RegionKind::local) return "Give the array's elements a value before reading them.";
  return "Fresh memory is not zero. Fill it first with cudaMemset, a copy or a kernel, or store into it "
         "instead of adding to it.";
}

Finding describe(const Device& device, const Origin& origin, Use use, LocationId used_at) {
  Finding finding{FindingKind::uninitialized_read};
  device.locations.place(finding, origin.location);
  if (origin.operation == nullptr) {
    finding.message = fmt::format("a variable is used before it has a value, and that {}", consequence(use));
    finding.hint = "Give the variable a value on every path, for example where it is declared.";
  } else if (origin.buffer.empty()) {
    finding.message = fmt::format("the shuffle reads lane {}, which takes no part in it, and that value {}",
                                  origin.offset, consequence(use));
    finding.hint =
        "Keep all lanes in the shuffle, giving those without data a neutral value, or ignore what comes from "
        "the others.";
  } else {
    finding.buffer = origin.buffer;
    if (origin.element_bytes != 0) finding.index = origin.offset / origin.element_bytes;
    const std::string element = origin.kind == RegionKind::local
                                    ? "an element of a local array"
                                    : element_text(origin.buffer, origin.offset, origin.element_bytes);
    finding.message = fmt::format("{} is read before anything has written it, and that value {}", element,
                                  consequence(use));
    finding.hint = hint_for(origin.kind);
    device.locations.relate(finding, origin.allocated_at, "allocated here");
  }
  if (origin.operation != nullptr) {
    if (finding.line == 0) device.locations.place(finding, origin.operation->issued_at);
    set_thread(finding, *origin.operation, origin.block, origin.thread);
  }
  if (used_at != origin.location)
    device.locations.relate(finding, used_at, fmt::format("the value {} here", consequence(use)));
  return finding;
}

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

void report_undefined(Device& device, OriginId origin_id, Use use, LocationId used_at) {
  const Origin origin = device.origins[origin_id];
  // Libraries compute with the unfilled slots of a last tile, and then drop them.
  const bool own_memory =
      origin.operation != nullptr && !origin.buffer.empty() && origin.kind < RegionKind::static_shared;
  if (device.locations.in_library(origin.location) && !(own_memory && use == Use::result)) return;
  device.log.report({FindingKind::uninitialized_read, origin.location},
                    [&] { return describe(device, origin, use, used_at); });
}

void require_defined(Warp& warp, const Instruction& instruction, Register value, Mask lanes, Use use) {
  const Mask undefined = warp.undefined(value) & lanes;
  if (undefined == 0 || warp.device.locations.in_library(instruction.location)) return;
  for (const unsigned lane : EachLane(undefined))
    report_undefined(warp.device, warp.origin_of(value, lane, instruction), use, instruction.location);
}

void require_defined_result(Device& device, Region& region, std::size_t offset, std::size_t size,
                            LocationId used_at) {
  if (!region.validity.holds_undefined()) return;
  for (std::size_t at = offset; at < offset + size; ++at) {
    if (region.validity.state(at) != ByteState::undefined) continue;
    report_undefined(device, region.validity.origin(at), Use::result, used_at);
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
  if (region.is_mapped() || region.kind == RegionKind::registered) {
    return report_undefined(access.warp.device, origin, Use::result, access.instruction.location);
  }
  region.validity.set(offset, bytes, ByteState::undefined, origin);
}

OriginId trace_absent_lane(Warp& warp, const Instruction& shuffle, unsigned lane, unsigned source_lane) {
  Origin origin = origin_in(warp, shuffle, lane);
  origin.offset = source_lane;
  return warp.device.origins.add(origin);
}

}  // namespace warpgrade::sim
