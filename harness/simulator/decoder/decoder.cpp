// The walk over a function, and its names.
#include "simulator/decoder/decoder.hpp"

#include <fmt/format.h>

#include "simulator/decoder/analysis.hpp"
#include "simulator/isa/constants.hpp"
#include "simulator/isa/opcodes.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::uint64_t largest_frame = 1 << 20;

bool is_numbered_register(const ptx::Variable& family, const std::string& name) {
  if (family.register_count == 0 || name.size() <= family.name.size() || !name.starts_with(family.name))
    return false;
  const std::string digits = name.substr(family.name.size());
  return digits.size() < 10 && digits.find_first_not_of("0123456789") == std::string::npos &&
         std::stoul(digits) < family.register_count;
}

}  // namespace

Decoder::Decoder(Program& program, Locations& locations, const Function& function)
    : program_(program),
      locations_(locations),
      module_(*function.module),
      syntax_(*function.syntax),
      names_(syntax_.scopes.size()) {}

Slot Decoder::add_to_frame(const ptx::Variable& variable) {
  const std::uint64_t offset = round_up(routine_.frame_bytes, variable.alignment);
  if (offset + variable.bytes > largest_frame)
    throw ptx::Unsupported("more than 1 MB of local memory in one function");
  routine_.frame_bytes = static_cast<std::uint32_t>(offset + variable.bytes);
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.bytes)};
}

Decoder::Name Decoder::declare(const ptx::Variable& variable) {
  if (variable.space == Space::reg)
    return {.number = temporary(), .is_predicate = variable.type == Type::pred};
  if (variable.space == Space::shared)
    return {.space = Space::shared, .address = program_.place_shared(variable)};
  if (variable.space != Space::local && variable.space != Space::param)
    throw ptx::Unsupported("a global variable inside a function");
  const Slot slot = add_to_frame(variable);
  return {.space = Space::local, .address = slot.offset, .bytes = slot.bytes};
}

void Decoder::declare_names() {
  const auto declare_parameter = [&](const ptx::Variable& variable) {
    if (variable.space != Space::param || variable.bytes > largest_frame)
      throw ptx::Unsupported("such a parameter");
    Name name{.space = Space::param, .bytes = static_cast<std::uint32_t>(variable.bytes)};
    Slot slot{static_cast<std::uint32_t>(round_up(routine_.parameter_bytes, variable.alignment)), name.bytes};
    if (syntax_.kernel) {
      name.address = parameter_window.base + slot.offset;
      routine_.parameter_bytes = slot.offset + slot.bytes;
      if (routine_.parameter_bytes > largest_frame) throw ptx::Unsupported("so many parameters");
    } else {
      name = declare(variable);
      slot.offset = static_cast<std::uint32_t>(name.address);
    }
    names_[0][variable.name] = name;
    return slot;
  };
  for (const ptx::Variable& result : syntax_.results)
    routine_.signature.results.push_back(declare_parameter(result));
  for (const ptx::Variable& parameter : syntax_.parameters)
    routine_.signature.arguments.push_back(declare_parameter(parameter));
  // The outermost scope comes last, so that running off the end of its arrays also leaves the frame.
  for (std::size_t scope = syntax_.scopes.size(); scope-- > 0;) {
    for (const ptx::Variable& variable : syntax_.scopes[scope].variables) {
      if (variable.register_count == 0) names_[scope][variable.name] = declare(variable);
    }
  }
}

std::optional<Decoder::Name> Decoder::look_up(const std::string& name) {
  for (int scope = static_cast<int>(statement_->scope); scope >= 0; scope = syntax_.scopes[scope].parent) {
    if (const auto found = names_[scope].find(name); found != names_[scope].end()) return found->second;
    for (const ptx::Variable& family : syntax_.scopes[scope].variables) {
      if (is_numbered_register(family, name))
        return names_[scope][name] = {.number = temporary(), .is_predicate = family.type == Type::pred};
    }
  }
  const Symbol* symbol = module_.find(name);
  if (symbol == nullptr) return std::nullopt;
  return Name{.space = symbol->is == Symbol::Is::shared_variable ? Space::shared : Space::global,
              .address = symbol->address};
}

std::uint32_t Decoder::find_label(const std::string& name) const {
  for (int scope = static_cast<int>(statement_->scope); scope >= 0; scope = syntax_.scopes[scope].parent) {
    const auto& labels = syntax_.scopes[scope].labels;
    if (const auto found = labels.find(name); found != labels.end())
      return static_cast<std::uint32_t>(found->second);
  }
  reject();
}

void Decoder::set_branch_target(const Operand& label) {
  instruction_.role = Role::branch;
  instruction_.target = find_label(label.name);
}

void Decoder::set_branch_table(const Operand& label) {
  for (int scope = static_cast<int>(statement_->scope); scope >= 0; scope = syntax_.scopes[scope].parent) {
    const auto& tables = syntax_.scopes[scope].branch_targets;
    const auto found = tables.find(label.name);
    if (found == tables.end()) continue;
    std::vector<std::uint32_t> targets;
    for (const std::string& name : found->second) targets.push_back(find_label(name));
    instruction_.role = Role::branch_table;
    instruction_.target = static_cast<std::uint32_t>(routine_.branch_tables.size());
    return routine_.branch_tables.push_back(std::move(targets));
  }
  reject();
}

LocationId Decoder::locate(int position) {
  if (const auto known = located_.find(position); known != located_.end()) return known->second;
  std::vector<Place> stack;
  for (int at = position; at >= 0; at = module_.syntax.positions[at].caller) {
    const ptx::Position& frame = module_.syntax.positions[at];
    const auto file = module_.syntax.files.find(frame.file);
    if (file != module_.syntax.files.end()) stack.push_back({file->second, static_cast<int>(frame.line)});
  }
  return located_[position] = locations_.intern(stack);
}

void Decoder::reject() const {
  throw ptx::Unsupported(describe_unsupported(*statement_));
}

void Decoder::decode(const ptx::Statement& statement) {
  statement_ = &statement;
  modifiers_.assign(statement.modifiers.begin(), statement.modifiers.end());
  Instruction blank{.location = locate(statement.position)};
  const std::size_t first = routine_.code.size();
  try {
    if (statement.guard) {
      blank.guard = target(*statement.guard);
      blank.guard_negated = statement.guard->negated;
    }
    instruction_ = blank;
    const Decode decode_opcode = find_opcode(statement);
    if (decode_opcode == nullptr) reject();
    decode_opcode(*this);
    if (!modifiers_.empty()) reject();
  } catch (const ptx::Unsupported& what) {
    routine_.code.resize(first);
    instruction_ = blank;
    instruction_.run = run_unsupported;
    instruction_.target = static_cast<std::uint32_t>(routine_.unsupported.size());
    routine_.unsupported.emplace_back(what.what());
  }
  routine_.code.push_back(instruction_);
}

Routine Decoder::run() {
  routine_.frame_pointer = temporary();
  routine_.carry = temporary();
  declare_names();
  std::vector<std::uint32_t> starts;  // of each statement's instructions
  const ptx::Statement final_return{.opcode = "ret",
                                    .position = syntax_.body.empty() ? -1 : syntax_.body.back().position};
  for (std::size_t index = 0; index <= syntax_.body.size(); ++index) {
    starts.push_back(static_cast<std::uint32_t>(routine_.code.size()));
    decode(index < syntax_.body.size() ? syntax_.body[index] : final_return);
  }
  statement_ = nullptr;
  for (Instruction& instruction : routine_.code) {
    instruction.number = static_cast<std::uint32_t>(&instruction - routine_.code.data());
    if (instruction.role == Role::branch && !instruction.flag)
      instruction.target = starts[instruction.target];
  }
  for (auto& table : routine_.branch_tables) {
    for (std::uint32_t& target : table) target = starts[target];
  }
  routine_.syntax = &syntax_;
  routine_.statement_starts = std::move(starts);
  rank_instructions(routine_);
  find_unset_registers(routine_);
  spare_constant_writes(routine_);
  mark_synchronising_accesses(routine_);
  mark_writes_past_barriers(routine_);
  return std::move(routine_);
}

}  // namespace warpgrade::sim
