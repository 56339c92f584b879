// The part of the decoder for statements that stand for several simpler ones.
#include <utility>

#include "simulator/decoder/decoder.hpp"
#include "simulator/isa/opcodes.hpp"

namespace warpgrade::sim {

ptx::Operand Decoder::operand_for(Register number) {
  // No name in PTX has a space.
  const std::string name = "register " + std::to_string(number);
  names_[0][name] = {.number = number};
  return {.form = Operand::Form::name, .name = name};
}

Instruction Decoder::lower(ptx::Statement statement) {
  statement.scope = statement_->scope;
  statement.position = statement_->position;
  const ptx::Statement* real = std::exchange(statement_, &statement);
  auto modifiers = std::exchange(modifiers_, {statement.modifiers.begin(), statement.modifiers.end()});
  const Instruction outer = instruction_;
  instruction_ = {.guard = outer.guard, .location = outer.location, .guard_negated = outer.guard_negated};
  find_opcode(statement)(*this);
  if (!modifiers_.empty()) reject();
  statement_ = real;
  modifiers_ = std::move(modifiers);
  return std::exchange(instruction_, outer);
}

std::uint32_t Decoder::emit(const Instruction& instruction) {
  routine_.code.push_back(instruction);
  return static_cast<std::uint32_t>(routine_.code.size() - 1);
}

}  // namespace warpgrade::sim
