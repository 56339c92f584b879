// The fix for a fragment whose pointer or leading dimension is misaligned: its tile moves byte by byte.
#include "simulator/fixes/patches.hpp"
#include "simulator/isa/matrix_use.hpp"
#include "simulator/machine/access.hpp"

namespace warpgrade::sim {
namespace {

// Stands in for a load or store of one byte, which is the lowest of its register.
void move_one_byte(Warp& warp, const Instruction& in, Mask lanes) {
  for (Accesses accesses(warp, in, lanes); accesses.next();) {
    const Access& access = *accesses;
    for (const unsigned lane : EachLane(access.lanes)) {
      const std::span byte(reinterpret_cast<std::byte*>(&warp[access.writes() ? in.in[1] : in.out[0]][lane]),
                           1);
      access.writes() ? write_region(*access.region, access.offsets[lane], byte)
                      : read_region(*access.region, access.offsets[lane], byte);
    }
  }
}

void run_bytewise(Warp& warp, const Instruction& access, Mask lanes) {
  for (unsigned element = 0; element < access.count; ++element) {
    Instruction part = element_of_vector(access, element);
    part.set_type(Type::b8);
    const Register value = access.role == Role::store ? part.in[1] : part.out[0];
    // A whole round of turns brings each byte to the bottom, and leaves the register as it should be.
    for (unsigned byte = 0; byte < sizeof(Word); ++byte, ++part.offset) {
      if (byte < access.type_bytes) {
        run_as(warp, access, part, lanes);
      } else if (access.role == Role::load) {
        for (const unsigned lane : EachLane(lanes)) warp[value][lane] &= ~low_bits(8);
      }
      for (const unsigned lane : EachLane(lanes)) warp[value][lane] = std::rotr(warp[value][lane], 8);
    }
    if (access.role == Role::load) warp.set_defined(value, lanes);
  }
}

}  // namespace

void allow_unaligned_tiles(Device& device, Routine& routine) {
  std::optional<Register> of_tile;
  for (Instruction& instruction : routine.code) {
    if (starts_tile(instruction) && is_on_fixed_line(device, instruction.location)) {
      instruction.relaxed = true;
      of_tile = instruction.out[0];
    } else if (accesses_memory(instruction) && instruction.guard == of_tile) {
      instruction.run = move_one_byte;
      wrap(device, instruction, run_bytewise);
    }
  }
}

}  // namespace warpgrade::sim
