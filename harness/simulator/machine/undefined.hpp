// How undefined values travel. Loading unwritten memory is no fault: the value is undefined, and so is all
// that is computed from it. It becomes an UndefinedUse once it decides a branch, forms an address or is a
// result.
#pragma once

#include "simulator/machine/events.hpp"
#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

// Where an undefined value came from.
struct Origin {
  LocationId location = unknown_location;
  const Operation* operation = nullptr;
  std::uint64_t block = 0;
  unsigned thread = 0;
  std::string_view buffer;  // empty for a shuffle from a lane that takes no part
  RegionKind kind = RegionKind::device;
  LocationId allocated_at = unknown_location;
  unsigned element_bytes = 0;
  std::int64_t offset = 0;
};

class Origins {
 public:
  // For a register that is read here without ever having been written.
  static OriginId unset_variable(LocationId location) { return unset_flag | location; }

  // Once very many are held, a load at a known line takes the details of an earlier one there.
  OriginId add(const Origin& origin);
  // An unset variable has no operation.
  Origin operator[](OriginId id) const;

 private:
  static constexpr OriginId unset_flag = 1U << (origin_bits - 1);

  std::deque<Origin> origins_;
  std::map<LocationId, OriginId> first_at_;
};

// Reports the lanes in which the register is undefined.
void require_defined(Warp& warp, const Instruction& instruction, Register value, Mask lanes, Use use);
// Reports undefined values that kernels have left in bytes that the host is about to see.
void require_defined_result(Device& device, Region& region, std::size_t offset, std::size_t size,
                            LocationId used_at);

// Whether the bytes that a lane loads, of which not all are known to be defined, are undefined; if so, from
// where.
std::optional<OriginId> trace_load(const Access& access, unsigned lane, std::size_t offset, unsigned bytes);
// Marks bytes that a lane has just written with an undefined value.
void mark_undefined(const Access& access, std::size_t offset, unsigned bytes, OriginId origin);
OriginId trace_absent_lane(Warp& warp, const Instruction& shuffle, unsigned lane, unsigned source_lane);

}  // namespace warpgrade::sim
