#include "simulator/isa/lanewise.hpp"

namespace warpgrade::sim {

[[gnu::noinline]] void trace_undefined_sources(Warp& warp, const Instruction& instruction, Register result,
                                               Mask lanes, std::size_t sources) {
  Mask defined = lanes;
  for (std::size_t index = 0; index < sources; ++index) {
    const Register source = instruction.in[index];
    const Mask undefined = warp.undefined(source) & defined;
    for (const unsigned lane : EachLane(undefined))
      warp.set_undefined(result, lane, warp.origin_of(source, lane, instruction));
    defined &= ~undefined;
  }
  warp.set_defined(result, defined);
}

void keep_some_lanes(Warp& warp, const Instruction& instruction, Mask lanes, std::size_t sources) {
  fastest<write_lanes>()(warp[instruction.out[0]], warp.scratch(), lanes);
  propagate(warp, instruction, instruction.out[0], lanes, sources);
}

}  // namespace warpgrade::sim
