// Fixes for accesses with bad addresses: as if they were guarded, one element further, aligned, or as if the
// memory could be reached.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/fixes/patches.hpp"
#include "simulator/machine/access.hpp"

namespace warpgrade::sim {
namespace {

void run_split(Warp& warp, const Instruction& vector, Mask lanes) {
  const Word width = Word{vector.type_bytes} * vector.count;
  Mask misaligned = 0;
  for (const unsigned lane : EachLane(lanes)) {
    if (generic_address(warp, vector, lane) % width != 0) misaligned |= lane_bit(lane);
  }
  if (misaligned == 0) return original_handler(warp, vector)(warp, vector, lanes);
  for (unsigned element = 0; element < vector.count; ++element)
    run_as(warp, vector, element_of_vector(vector, element), lanes);
}

void run_shifted(Warp& warp, const Instruction& access, Mask lanes) {
  const Fix& fix = *warp.device.job.fix;
  const Region* region = region_near(warp, generic_address(warp, access, first_lane(lanes)));
  Instruction shifted = access;
  if (region != nullptr && fix.is_about(region->name))
    shifted.offset += static_cast<Word>(std::int64_t{fix.shift} * access.type_bytes * access.count);
  run_as(warp, access, shifted, lanes);
}

// For each address that a launch has stored to, the lowest suspicion among those stores.
struct RightfulStores {
  std::unordered_map<Word, Word> suspicion;
};

// Of two stores to one address, the one with the higher value is taken for the stray one. A thread past the
// end of a row lies further along the row than the one that owns the element, and in a tiled kernel it has
// nothing but padding to add up.
Word suspicion_of(Warp& warp, const Instruction& store, unsigned lane) {
  const FixKind kind = warp.device.job.fix->kind;
  if (kind == FixKind::drop_stores_of_zero) {
    const Register value = store.in[1];
    return to_word(has_lane(warp.undefined(value), lane) || (warp[value][lane] & store.value_mask) == 0);
  }
  const Dim3& shape = warp.launch.operation.block;
  const unsigned axis = kind == FixKind::drop_stores_of_higher_x ? 0 : 1;
  return Word{warp.block.position()[axis]} * (axis == 0 ? shape.x : shape.y) + warp.thread_index[axis][lane];
}

// A stray store that comes first is overwritten by the rightful one, and one that comes later is dropped.
void run_rightful_stores(Warp& warp, const Instruction& store, Mask lanes) {
  auto& lowest = warp.launch.state.get<RightfulStores>().suspicion;
  Lanes suspicions{};
  for (const unsigned lane : EachLane(lanes)) {
    suspicions[lane] = suspicion_of(warp, store, lane);
    Word& known = lowest.try_emplace(generic_address(warp, store, lane), suspicions[lane]).first->second;
    known = std::min(known, suspicions[lane]);
  }
  Mask rightful = 0;
  for (const unsigned lane : EachLane(lanes)) {
    if (suspicions[lane] == lowest[generic_address(warp, store, lane)]) rightful |= lane_bit(lane);
  }
  run_guarded(warp, store, rightful);
}

// The pages of the program's own memory that are registered for the running kernel.
struct LentPages {
  std::vector<Region*> regions;
};

void run_on_host_memory(Warp& warp, const Instruction& access, Mask lanes) {
  Device& device = warp.device;
  for (const unsigned lane : EachLane(lanes)) {
    const Word address = generic_address(warp, access, lane);
    const Region* region = region_near(warp, address);
    if (region != nullptr && (region->kind != RegionKind::registered || region->holds(address, 1))) continue;
    device.state.get<LentPages>().regions.push_back(
        &device.memory.add_registered(address / page_size() * page_size(), page_size(), "host memory"));
  }
  original_handler(warp, access)(warp, access, lanes);
}

}  // namespace

Instruction element_of_vector(const Instruction& vector, unsigned element) {
  Instruction scalar = vector;
  scalar.count = 1;
  scalar.offset += Word{element} * vector.type_bytes;
  scalar.out[0] = vector.out[element];
  scalar.in[1] = vector.in[1 + element];
  return scalar;
}

Mask lanes_in_bounds(Warp& warp, const Instruction& access, Mask lanes) {
  std::array<std::byte, 4 * sizeof(Word)> unused;
  const std::span bytes(unused.data(), std::size_t{access.type_bytes} * access.count);
  Mask inside = 0;
  for (const unsigned lane : EachLane(lanes)) {
    if (peek(warp, lane, generic_address(warp, access, lane), bytes)) inside |= lane_bit(lane);
  }
  return inside;
}

void run_guarded(Warp& warp, const Instruction& access, Mask lanes) {
  const Mask whole = lanes_in_bounds(warp, access, lanes);
  if (whole != 0) original_handler(warp, access)(warp, access, whole);
  // A vector may straddle the end of its array.
  for (unsigned element = 0; element < access.count && whole != lanes; ++element) {
    const Instruction scalar = element_of_vector(access, element);
    const Mask inside = lanes_in_bounds(warp, scalar, lanes & ~whole);
    if (inside != 0) run_as(warp, access, scalar, inside);
    if (access.role == Role::store) continue;
    const Mask stray = lanes & ~whole & ~inside;
    for (const unsigned lane : EachLane(stray)) warp[scalar.out[0]][lane] = 0;
    warp.set_defined(scalar.out[0], stray);
  }
}

void guard_accesses(Device& device, Routine& routine) {
  for (Instruction& instruction : routine.code) {
    if (accesses_memory(instruction)) wrap(device, instruction, run_guarded);
  }
}

void shift_indices(Device& device, Routine& routine) {
  const FixKind kind = device.job.fix->kind;
  for (Instruction& access : routine.code) {
    const bool is_spared = kind == (access.role == Role::load ? FixKind::shift_writes : FixKind::shift_reads);
    if (accesses_memory(access) && !is_spared && is_on_fixed_line(device, access.location))
      wrap(device, access, run_shifted);
  }
}

void split_vectors(Device& device, Routine& routine) {
  for (Instruction& access : routine.code) {
    if (accesses_memory(access) && access.count > 1) wrap(device, access, run_split);
  }
  allow_unaligned_tiles(device, routine);
}

void drop_stray_stores(Device& device, Routine& routine) {
  guard_accesses(device, routine);
  for (Instruction& store : routine.code) {
    const bool may_be_global = store.space == Space::global || store.space == Space::generic;
    if (store.role != Role::store || !may_be_global || !is_on_fixed_line(device, store.location)) continue;
    store.run = run_rightful_stores;
    // A stray store that ran before the rightful one stands for no store at all, so the two do not race.
    store.strength = Strength::atomic;
  }
}

void lend_host_memory(Device& device, Routine& routine) {
  for (Instruction& instruction : routine.code) {
    if (accesses_memory(instruction) && instruction.space != Space::shared)
      wrap(device, instruction, run_on_host_memory);
  }
}

void return_host_memory(Device& device) {
  for (Region* region : std::exchange(device.state.get<LentPages>().regions, {}))
    device.memory.release(*region);
}

}  // namespace warpgrade::sim
