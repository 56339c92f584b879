// Fixes for values that were never written: as if they had started at zero.
#include <cstring>

#include "simulator/fixes/patches.hpp"
#include "simulator/machine/access.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::size_t word_bytes = sizeof garbage_word;

// The host's writes to mapped memory are not seen, so there only a word that still holds garbage is fresh.
bool is_fresh(const Region& region, std::size_t offset) {
  if (region.validity.state(offset) != ByteState::unwritten) return false;
  const std::size_t word = offset / word_bytes * word_bytes;
  return !region.is_mapped() || (word + word_bytes <= region.size &&
                                 std::memcmp(region.data + word, &garbage_word, word_bytes) == 0);
}

void zero_what_is_fresh(Region& region) {
  constexpr std::array<std::byte, word_bytes> zeros{};
  const std::size_t step = region.is_mapped() ? word_bytes : 1;
  for (std::size_t offset = 0; offset < region.size; offset += step) {
    if (is_fresh(region, offset)) write_region(region, offset, std::span(zeros).first(step));
  }
}

// The whole array is zeroed at the first read of any fresh byte, as the parts that no thread reads, such as
// the empty bins of a histogram, may be part of the answer.
void run_on_zeroed_memory(Warp& warp, const Instruction& access, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) {
    const Word address = generic_address(warp, access, lane);
    Region* region = region_near(warp, address);
    if (region == nullptr || region->freed || !region->holds(address, 1)) continue;
    if (is_fresh(*region, address - region->base) && warp.device.job.fix->is_about(region->name))
      zero_what_is_fresh(*region);
  }
  original_handler(warp, access)(warp, access, lanes);
}

// This also covers what a local array, or a shuffle from a lane that takes no part, has left in a register.
void run_on_zeroed_operands(Warp& warp, const Instruction& instruction, Mask lanes) {
  for (const Register operand : instruction.in) {
    if (operand == no_register) continue;
    for (const unsigned lane : EachLane(warp.undefined(operand) & lanes)) warp[operand][lane] = 0;
    warp.set_defined(operand, lanes);
  }
  original_handler(warp, instruction)(warp, instruction, lanes);
}

}  // namespace

void zero_fresh_memory(Device& device, Routine& routine) {
  for (Instruction& instruction : routine.code) {
    if (instruction.role == Role::load || instruction.role == Role::atomic)
      wrap(device, instruction, run_on_zeroed_memory);
  }
}

void zero_unset_variables(Device& device, Routine& routine) {
  for (Instruction& instruction : routine.code) wrap(device, instruction, run_on_zeroed_operands);
}

}  // namespace warpgrade::sim
