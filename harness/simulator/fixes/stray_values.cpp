// The fix for a stray read whose value cannot stand for "no element", not even as zero: a histogram would
// count it in bin 0. The value is followed as an undefined one, and the writes that depend on it are dropped.
#include <array>
#include <optional>
#include <span>

#include "simulator/fixes/patches.hpp"
#include "simulator/machine/access.hpp"

namespace warpgrade::sim {
namespace {

// All stray values share one origin, which tells them from those that a second slip leaves undefined.
struct StrayOrigin {
  std::optional<OriginId> id;
};

OriginId stray_origin(Device& device) {
  std::optional<OriginId>& id = device.state.get<StrayOrigin>().id;
  if (!id) id = device.origins.add({});
  return *id;
}

Mask lanes_with_stray_value(Warp& warp, const Instruction& reader, Register operand, Mask lanes) {
  if (operand == no_register) return 0;
  Mask stray = 0;
  for (const unsigned lane : EachLane(warp.undefined(operand) & lanes)) {
    if (warp.origin_of(operand, lane, reader) == stray_origin(warp.device)) stray |= lane_bit(lane);
  }
  return stray;
}

void give_stray_value(Warp& warp, Register result, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) {
    warp[result][lane] = 0;
    warp.set_undefined(result, lane, stray_origin(warp.device));
  }
}

// Those of the lanes whose address lies in or near a region that passes the test.
template <typename Test>
Mask lanes_near(Warp& warp, const Instruction& access, Mask lanes, Test test) {
  Mask near = 0;
  for (const unsigned lane : EachLane(lanes)) {
    const Region* region = region_near(warp, generic_address(warp, access, lane));
    if (region != nullptr && test(*region)) near |= lane_bit(lane);
  }
  return near;
}

void run_marking_strays(Warp& warp, const Instruction& load, Mask lanes) {
  const Mask misled = lanes_with_stray_value(warp, load, load.in[0], lanes);
  const auto is_fixed = [&](const Region& region) { return warp.device.job.fix->is_about(region.name); };
  // Found first, since a load may overwrite its own address.
  std::array<Mask, 4> outside{};
  for (unsigned element = 0; element < load.count; ++element) {
    const Instruction scalar = element_of_vector(load, element);
    outside[element] = lanes_near(warp, scalar, lanes & ~lanes_in_bounds(warp, scalar, lanes), is_fixed);
  }
  run_guarded(warp, load, lanes & ~misled);
  for (unsigned element = 0; element < load.count; ++element)
    give_stray_value(warp, load.out[element], misled | outside[element]);
}

void run_unless_stray(Warp& warp, const Instruction& write, Mask lanes) {
  Mask dropped = 0;
  for (const Register value : std::span(write.in).subspan(1))
    dropped |= lanes_with_stray_value(warp, write, value, lanes);
  // A tile or a local array only passes the value on. Without the store, its slot would keep an older one.
  if (write.role == Role::store)
    dropped = lanes_near(warp, write, dropped, [](const Region& region) { return region.is_global(); });
  dropped |= lanes_with_stray_value(warp, write, write.in[0], lanes);
  run_guarded(warp, write, lanes & ~dropped);
  if (write.role == Role::atomic) give_stray_value(warp, write.out[0], dropped);
}

}  // namespace

void drop_writes_of_stray_values(Device& device, Routine& routine) {
  for (Instruction& access : routine.code) {
    if (accesses_memory(access))
      wrap(device, access, access.role == Role::load ? run_marking_strays : run_unless_stray);
  }
}

}  // namespace warpgrade::sim
