// How often each machine instruction ran, inferred from how often the simulator ran the PTX that it stands
// for.
#pragma once

#include <map>

#include "simulator/profiler/machine_code.hpp"

namespace warpgrade::sim {

struct PtxRuns {
  enum class Form : std::uint8_t {
    simple,    // some opcode occurs once in each copy of its machine code
    single,    // it is one floating-point operation
    compound,  // such as a product of matrices, or a sum of two words
    call,
    guarded,  // its machine code calls a subroutine, but only for rare operands
  };

  double count = 0;  // by warps
  Form form = Form::simple;
};

using PtxRunsByLine = std::map<unsigned, PtxRuns>;

struct MachineRuns {
  double count = 0;
  unsigned ptx_line = 0;  // for a subroutine of ptxas's own, that of its caller
  std::size_t basic_block = 0;
};

// One for each instruction. `warps` have entered the function, or 0 if that is not known. What the function
// accounts for is taken out of `ptx`.
std::vector<MachineRuns> infer_machine_runs(std::span<const MachineInstruction> code, double warps,
                                            PtxRunsByLine& ptx);

}  // namespace warpgrade::sim
