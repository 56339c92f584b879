// The instruction set. Each file of this folder holds a family of opcodes: their meaning, their decoding, and
// one table that names them.
#pragma once

#include <optional>
#include <span>

#include "simulator/decoder/decoder.hpp"

namespace warpgrade::sim {

using In = const Instruction&;
using Decode = void (*)(Decoder& decoder);

struct Opcode {
  std::string_view name;
  Decode decode;
};

// A name may stand in the integer or the bit family and again in the float one; the statement's type chooses.
std::span<const Opcode> integer_opcodes();
std::span<const Opcode> bit_opcodes();
std::span<const Opcode> float_opcodes();
std::span<const Opcode> comparison_opcodes();
std::span<const Opcode> conversion_opcodes();
std::span<const Opcode> move_opcodes();
std::span<const Opcode> memory_opcodes();
std::span<const Opcode> texture_opcodes();
std::span<const Opcode> surface_opcodes();
std::span<const Opcode> video_opcodes();
std::span<const Opcode> control_opcodes();
std::span<const Opcode> collective_opcodes();
std::span<const Opcode> matrix_opcodes();
std::span<const Opcode> async_copy_opcodes();
std::span<const Opcode> mbarrier_opcodes();

// Null if there is none.
Decode find_opcode(const ptx::Statement& statement);
// Names the feature that a statement belongs to, for a student.
std::string describe_unsupported(const ptx::Statement& statement);
void run_unsupported(Warp& warp, const Instruction& instruction, Mask lanes);

// Instructions that the decoder puts before a statement to compute an operand.
Instruction add_words(Register first, Register second);
bool is_integer_minimum(const Instruction& instruction);
bool is_integer_sum(const Instruction& instruction);
std::optional<Instruction> read_special(std::string_view name);

// The handler of a function that the device provides, such as vprintf, or null.
Handler find_builtin(std::string_view name);

// Take .rn and its kin, then .ftz and .sat.
void take_float_modifiers(Decoder& decoder);

}  // namespace warpgrade::sim
