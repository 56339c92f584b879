#include "simulator/isa/lowering.hpp"

#include <utility>

#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

ptx::Statement statement_of_form(std::string_view form) {
  const std::vector<std::string> words = split(form, '.');
  return {.opcode = words.front(), .modifiers = {words.begin() + 1, words.end()}};
}

}  // namespace

Address take_address(Decoder& decoder, const ptx::Operand& operand, Space space) {
  const Instruction before = *decoder;
  decoder->space = space;
  decoder.set_address(operand);
  const Instruction addressed = std::exchange(*decoder, before);
  return {addressed.space, addressed.in[0], addressed.offset};
}

std::vector<Register> take_sources(Decoder& decoder, const ptx::Operand& vector, Type type) {
  std::vector<Register> registers;
  for (const ptx::Operand& element : Decoder::elements(vector))
    registers.push_back(decoder.source(element, type));
  return registers;
}

std::vector<Register> take_targets(Decoder& decoder, const ptx::Operand& vector) {
  std::vector<Register> registers;
  for (const ptx::Operand& element : Decoder::elements(vector)) registers.push_back(decoder.target(element));
  return registers;
}

std::vector<Register> temporaries(Decoder& decoder, std::size_t count) {
  std::vector<Register> registers(count);
  for (Register& number : registers) number = decoder.temporary();
  return registers;
}

Instruction make_helper(Decoder& decoder, Handler handler) {
  return {.run = handler,
          .guard = decoder->guard,
          .location = decoder->location,
          .guard_negated = decoder->guard_negated};
}

Instruction make_operation(Decoder& decoder, std::string_view form,
                           std::initializer_list<Register> operands) {
  ptx::Statement statement = statement_of_form(form);
  for (const Register number : operands) statement.operands.push_back(decoder.operand_for(number));
  return decoder.lower(std::move(statement));
}

Instruction make_access(Decoder& decoder, std::string_view form, const Address& address,
                        std::span<const Register> values) {
  ptx::Statement statement = statement_of_form(form);
  if (address.space == Space::shared) {
    statement.modifiers.emplace_back("shared");
  } else if (address.space == Space::global) {
    statement.modifiers.emplace_back("global");
  } else if (address.space != Space::generic) {
    decoder.reject();
  }
  if (values.size() > 1) statement.modifiers.push_back("v" + std::to_string(values.size()));
  ptx::Operand vector{.form = ptx::Operand::Form::vector};
  for (const Register number : values) vector.parts.push_back(decoder.operand_for(number));
  ptx::Operand place{.form = ptx::Operand::Form::address, .parts = {decoder.operand_for(address.base)}};
  place.parts.front().value = address.offset;
  statement.operands = {vector, place};
  if (statement.opcode == "st") std::swap(statement.operands[0], statement.operands[1]);
  return decoder.lower(std::move(statement));
}

Instruction only_where(Register predicate, Instruction instruction) {
  instruction.guard = predicate;
  instruction.guard_negated = false;
  return instruction;
}

Register new_predicate(Decoder& decoder) {
  const Register predicate = decoder.temporary();
  if (decoder->guard != no_register)
    decoder.emit(
        only_where(no_register, make_operation(decoder, "mov.pred", {predicate, decoder.literal(0)})));
  return predicate;
}

const WideOperands* keep_operands(Decoder& decoder, WideOperands operands) {
  auto& kept = decoder.routine().wide_operands;
  return kept.emplace_back(std::make_unique<WideOperands>(std::move(operands))).get();
}

}  // namespace warpgrade::sim
