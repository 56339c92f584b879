// Turns a function's statements into instructions. Each opcode has one decode function in isa/, which takes
// the modifiers and operands that it knows from a Decoder. A statement with anything left over is
// unsupported, and says so when, and only when, it is reached.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "simulator/decoder/program.hpp"

namespace warpgrade::sim {

class Decoder {
 public:
  using Operand = ptx::Operand;

  Decoder(Program& program, Locations& locations, const Function& function);
  Routine run();

  // The instruction being built.
  Instruction* operator->() { return &instruction_; }
  Instruction& operator*() { return instruction_; }
  Routine& routine() { return routine_; }
  const std::string& opcode() const { return statement_->opcode; }
  [[noreturn]] void reject() const;

  bool accept(std::string_view modifier);
  void accept_any(std::initializer_list<std::string_view> modifiers);
  void accept_prefixed(std::string_view prefix);
  // Takes whichever of the modifiers is there, and returns its position in the list.
  std::optional<std::uint8_t> choose(std::initializer_list<std::string_view> modifiers);
  // The same, for the one that comes first in the statement.
  std::optional<std::uint8_t> take_first(std::initializer_list<std::string_view> modifiers);
  std::uint8_t require(std::initializer_list<std::string_view> modifiers);
  // Takes the next type.
  Type take_type();
  // Takes the next type as that of the instruction.
  Type set_type();
  Space take_space();

  std::size_t operand_count() const { return statement_->operands.size(); }
  const Operand& operand(std::size_t position) const;
  // A vector's elements, or the operand itself.
  static std::span<const Operand> elements(const Operand& operand);
  Register source(const Operand& operand, Type type);
  Register target(const Operand& operand);
  Register literal(Word bits);
  Register temporary() { return routine_.register_count++; }
  // The usual form: one or two results, then this many sources of the instruction's type.
  void set_operands(std::size_t sources);
  // Sets in[0], the offset and, for a named variable, the space.
  void set_address(const Operand& operand);
  // Sets the target to a label, or to a table of them.
  void set_branch_target(const Operand& label);
  void set_branch_table(const Operand& label);
  // Where the parameters named in a call lie in this frame.
  std::vector<Slot> slots(const Operand& list);
  bool is_defined(const Operand& name);
  bool is_register(const Operand& name);
  bool is_predicate(const Operand& name);

  // For a statement that stands for several instructions. The one being built is the last of them.
  // An operand that names the register.
  Operand operand_for(Register number);
  // Decodes a made-up statement, with the line and the guard of the real one.
  Instruction lower(ptx::Statement statement);
  // Puts the instruction before the one being built, and returns its position. A branch must have `flag` set,
  // which says that its target is such a position.
  std::uint32_t emit(const Instruction& instruction);

 private:
  struct Name {
    Space space = Space::reg;
    Register number = no_register;
    Word address = 0;  // in its space; for `local`, from the frame pointer
    std::uint32_t bytes = 0;
    bool is_predicate = false;
  };

  void declare_names();
  Name declare(const ptx::Variable& variable);
  Slot add_to_frame(const ptx::Variable& variable);
  std::optional<Name> look_up(const std::string& name);
  std::uint32_t find_label(const std::string& name) const;
  Register compute_before(Instruction helper);
  LocationId locate(int position);
  void decode(const ptx::Statement& statement);

  Program& program_;
  Locations& locations_;
  const LoadedModule& module_;
  const ptx::Function& syntax_;
  Routine routine_;
  std::vector<std::map<std::string, Name>> names_;  // by scope
  std::map<Word, Register> literals_;
  std::map<int, LocationId> located_;

  const ptx::Statement* statement_ = nullptr;
  std::vector<std::string_view> modifiers_;
  Instruction instruction_;
};

}  // namespace warpgrade::sim
