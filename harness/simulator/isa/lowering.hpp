// For opcodes that stand for several instructions, such as a load of a matrix. They are lowered to ordinary
// loads and stores between small helpers, so that no checker, counter or fix needs to know of them.
#pragma once

#include "simulator/isa/opcodes.hpp"

namespace warpgrade::sim {

// A register plus a constant.
struct Address {
  Space space = Space::generic;
  Register base = no_register;
  Word offset = 0;
};

Address take_address(Decoder& decoder, const ptx::Operand& operand, Space space);
std::vector<Register> take_sources(Decoder& decoder, const ptx::Operand& vector, Type type);
std::vector<Register> take_targets(Decoder& decoder, const ptx::Operand& vector);
std::vector<Register> temporaries(Decoder& decoder, std::size_t count);

// These make an instruction with the statement's line and guard, which the caller then emits.
Instruction make_helper(Decoder& decoder, Handler handler);
// `form` is an opcode with its modifiers, such as "add.s64", and the result is the first operand.
Instruction make_operation(Decoder& decoder, std::string_view form, std::initializer_list<Register> operands);
// `form` is such as "ld.b32". Several registers make it a vector's.
Instruction make_access(Decoder& decoder, std::string_view form, const Address& address,
                        std::span<const Register> values);

// Gives the instruction another guard.
Instruction only_where(Register predicate, Instruction instruction);
// A predicate for the statement's instructions to set. It is false where the statement's guard is.
Register new_predicate(Decoder& decoder);

const WideOperands* keep_operands(Decoder& decoder, WideOperands operands);

}  // namespace warpgrade::sim
