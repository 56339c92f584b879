#include "simulator/isa/matrix_use.hpp"

#include "simulator/isa/lowering.hpp"
#include "simulator/machine/warp.hpp"

namespace warpgrade::sim {

void set_warp_wide(Decoder& decoder, Instruction& instruction, WideOperands operands) {
  instruction.in.back() = decoder.literal(all_lanes);
  instruction.wide = keep_operands(decoder, std::move(operands));
}

bool gather_warp(Warp& warp, In in, Mask lanes) {
  return lanes == all_lanes || warp.rendezvous(in, lanes, in.in.back(), in.in.back()) != 0;
}

}  // namespace warpgrade::sim
