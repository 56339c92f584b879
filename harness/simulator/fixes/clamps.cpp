// The fix for an index that is clamped to a size, as in min(x, width), and so may lie one past the end.
#include <algorithm>

#include "simulator/fixes/patches.hpp"
#include "simulator/isa/opcodes.hpp"

namespace warpgrade::sim {
namespace {

// A bound such as width - 1 is computed, so it does not count.
bool holds_argument(const Routine& routine, Register wanted) {
  const auto writes = [&](const Instruction& instruction) { return instruction.out[0] == wanted; };
  return std::ranges::count_if(routine.code, writes) == 1 &&
         std::ranges::find_if(routine.code, writes)->space == Space::param;
}

// The bound is in[1].
void run_lowered_clamp(Warp& warp, const Instruction& minimum, Mask lanes) {
  original_handler(warp, minimum)(warp, minimum, lanes);
  for (const unsigned lane : EachLane(lanes)) {
    const Word bound = minimum.extend(warp[minimum.in[1]][lane]);
    if (minimum.extend(warp[minimum.out[0]][lane]) == bound) warp[minimum.out[0]][lane] = bound - 1;
  }
}

}  // namespace

void lower_clamps(Device& device, Routine& routine) {
  for (Instruction& minimum : routine.code) {
    if (!is_integer_minimum(minimum)) continue;
    const bool first_is_size = holds_argument(routine, minimum.in[0]);
    if (first_is_size == holds_argument(routine, minimum.in[1])) continue;
    if (first_is_size) std::swap(minimum.in[0], minimum.in[1]);
    wrap(device, minimum, run_lowered_clamp);
  }
}

}  // namespace warpgrade::sim
