#include "simulator/isa/constants.hpp"

#include <cstring>

#include "simulator/isa/opcodes.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

// Such a register starts with one value in all lanes, and only this changes it.
void keep_constant(Warp& warp, In in, Mask lanes, Word value) {
  Lanes& result = warp[in.out[0]];
  if (result[0] != value) result.fill(value);
  warp.set_defined(in.out[0], lanes);
}

template <typename T>
void run_constant_argument(Warp& warp, In in, Mask lanes) {
  T value;
  std::memcpy(&value, warp.launch.parameters.data + (in.offset - parameter_window.base), sizeof value);
  keep_constant(warp, in, lanes, in.extend(value));
}

void run_constant_copy(Warp& warp, In in, Mask lanes) {
  keep_constant(warp, in, lanes, warp[in.in[0]][0]);
}

}  // namespace

void spare_constant_writes(Routine& routine) {
  std::vector<unsigned> writers(routine.register_count);
  for (const Instruction& instruction : routine.code)
    for_each_result(instruction, [&](Register result) { ++writers[result]; });
  for (const Register unset : routine.read_before_set) ++writers[unset];
  std::vector<bool> is_constant(routine.register_count);
  for (const auto& literal : routine.literals) is_constant[literal.first] = true;
  for (Instruction& in : routine.code) {
    if (in.out[0] == no_register || writers[in.out[0]] != 1 || in.guard != no_register) continue;
    if (in.role == Role::compute && in.space == Space::param && in.flag && in.type_bytes >= 4) {
      in.run = in.type_bytes == 4 ? run_constant_argument<std::uint32_t> : run_constant_argument<Word>;
    } else if (in.role == Role::copy && in.offset == 0 && is_constant[in.in[0]]) {
      in.run = run_constant_copy;
    } else {
      continue;
    }
    is_constant[in.out[0]] = true;
  }
}

}  // namespace warpgrade::sim
