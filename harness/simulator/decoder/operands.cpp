// The part of the decoder that opcodes use: a statement's modifiers and operands.
#include <algorithm>

#include "simulator/decoder/decoder.hpp"
#include "simulator/isa/opcodes.hpp"

namespace warpgrade::sim {

using Form = ptx::Operand::Form;

bool Decoder::accept(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

void Decoder::accept_any(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view modifier : modifiers) accept(modifier);
}

void Decoder::accept_prefixed(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

std::optional<std::uint8_t> Decoder::choose(std::initializer_list<std::string_view> modifiers) {
  std::uint8_t position = 0;
  for (const std::string_view modifier : modifiers) {
    if (accept(modifier)) return position;
    ++position;
  }
  return std::nullopt;
}

std::optional<std::uint8_t> Decoder::take_first(std::initializer_list<std::string_view> modifiers) {
  const auto found = std::ranges::find_first_of(modifiers_, modifiers);
  if (found == modifiers_.end()) return std::nullopt;
  const auto position = static_cast<std::uint8_t>(std::ranges::find(modifiers, *found) - modifiers.begin());
  modifiers_.erase(found);
  return position;
}

std::uint8_t Decoder::require(std::initializer_list<std::string_view> modifiers) {
  const auto position = choose(modifiers);
  if (!position) reject();
  return *position;
}

Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    const auto type = ptx::type_named(modifier);
    if (type && type != Type::b128 && accept(modifier)) return *type;
  }
  reject();
}

Type Decoder::set_type() {
  instruction_.set_type(take_type());
  return instruction_.result_type = instruction_.type;
}

Space Decoder::take_space() {
  for (const std::string_view modifier : modifiers_) {
    const auto space = ptx::space_named(modifier);
    if (space && space != Space::reg && accept(modifier)) return *space;
  }
  return Space::generic;
}

const ptx::Operand& Decoder::operand(std::size_t position) const {
  if (position >= operand_count()) reject();
  return statement_->operands[position];
}

std::span<const ptx::Operand> Decoder::elements(const Operand& operand) {
  return operand.form == Form::vector ? std::span(operand.parts) : std::span(&operand, 1);
}

Register Decoder::literal(Word bits) {
  const auto [entry, added] = literals_.emplace(bits, no_register);
  if (added) routine_.literals.emplace_back(entry->second = temporary(), bits);
  return entry->second;
}

Register Decoder::compute_before(Instruction helper) {
  helper.location = instruction_.location;
  helper.out[0] = temporary();
  routine_.code.push_back(helper);
  return helper.out[0];
}

Register Decoder::source(const Operand& operand, Type type) {
  if (operand.form == Form::vector && operand.parts.size() == 1) return source(operand.parts[0], type);
  if (operand.form == Form::integer || operand.form == Form::f32 || operand.form == Form::f64) {
    return literal(ptx::literal_bits(operand, type));
  }
  if (operand.form != Form::name) reject();
  if (operand.name == "WARP_SZ") return literal(warp_size);
  const auto name = look_up(operand.name);
  if (!name) {
    const auto special = read_special(operand.name);
    if (!special && operand.name.starts_with('%') && operand.name.find("cluster") != std::string::npos)
      throw ptx::Unsupported("thread block clusters (" + operand.name + ")");
    if (!special) throw ptx::Unsupported("the device function or variable " + operand.name);
    return compute_before(*special);
  }
  if (name->space == Space::local)
    return compute_before(add_words(routine_.frame_pointer, literal(name->address + operand.value)));
  if (name->space != Space::reg) return literal(name->address + operand.value);
  if (operand.negated)
    return compute_before(add_words(name->number, literal(1)));  // flips the one bit that counts
  return operand.value == 0 ? name->number : compute_before(add_words(name->number, literal(operand.value)));
}

Register Decoder::target(const Operand& operand) {
  if (operand.form == Form::vector && operand.parts.size() == 1) return target(operand.parts[0]);
  if (operand.name == "_") return temporary();
  if (!is_register(operand)) reject();
  return look_up(operand.name)->number;
}

bool Decoder::is_defined(const Operand& name) {
  return name.form == Form::name && look_up(name.name).has_value();
}

bool Decoder::is_register(const Operand& name) {
  return is_defined(name) && look_up(name.name)->space == Space::reg;
}

bool Decoder::is_predicate(const Operand& name) {
  return is_register(name) && look_up(name.name)->is_predicate;
}

void Decoder::set_operands(std::size_t sources) {
  if (operand_count() != sources + 1) reject();
  const Operand& result = operand(0);
  if (result.form == Form::pair) instruction_.out[1] = target(result.parts[1]);
  instruction_.out[0] = target(result.form == Form::pair ? result.parts[0] : result);
  for (std::size_t index = 0; index < sources; ++index)
    instruction_.in[index] = source(operand(index + 1), instruction_.type);
}

void Decoder::set_address(const Operand& operand) {
  if (operand.form != Form::address || operand.parts.size() != 1) reject();
  const Operand& base = operand.parts[0];
  instruction_.offset = base.value;
  if (base.form == Form::integer) {
    instruction_.in[0] = literal(0);
    return;
  }
  if (!is_defined(base)) reject();
  const Name name = *look_up(base.name);
  if (name.space == Space::reg) {
    instruction_.in[0] = name.number;
    if (instruction_.space == Space::param && !syntax_.kernel) instruction_.space = Space::local;
    return;
  }
  instruction_.flag =
      instruction_.space == Space::param;  // passing arguments is not the program's use of memory
  instruction_.space = name.space;
  instruction_.in[0] = name.space == Space::local ? routine_.frame_pointer : literal(0);
  instruction_.offset += name.address;
}

std::vector<Slot> Decoder::slots(const Operand& list) {
  std::vector<Slot> found;
  for (const Operand& parameter : list.parts) {
    const auto name = look_up(parameter.name);
    if (!name || name->space != Space::local) reject();
    found.push_back({static_cast<std::uint32_t>(name->address), name->bytes});
  }
  return found;
}

}  // namespace warpgrade::sim
