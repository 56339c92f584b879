// The device code that a program has registered: its variables, placed in memory, and its functions.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <unordered_set>

#include "simulator/decoder/instruction.hpp"
#include "simulator/memory/memory.hpp"

namespace warpgrade::sim {

struct Symbol {
  enum class Is : std::uint8_t { variable, shared_variable, function };

  Is is = Is::variable;
  Word address = 0;
};

using SymbolTable = std::map<std::string, Symbol, std::less<>>;

struct LoadedModule {
  ptx::Module syntax;
  SymbolTable own;
  const SymbolTable* visible = nullptr;  // what the files linked with it export

  // Null if there is no such name.
  const Symbol* find(std::string_view name) const;
};

struct Function {
  const LoadedModule* module = nullptr;
  const ptx::Function* syntax = nullptr;
  std::unique_ptr<Routine> routine;  // decoded on first use
};

struct SharedVariable {
  std::string_view name;
  std::size_t bytes = 0;
};

class Program {
 public:
  Program(Memory& memory, Locations& locations) : memory_(memory), locations_(locations) {}

  // Loads files that were linked together, and returns the number of the image. Throws ptx::Unsupported.
  std::size_t load(const std::vector<std::string_view>& texts);
  // Null if the image has no such name.
  const Symbol* find(std::size_t image, std::string_view name) const;

  // Whether any function that has been loaded has such a statement.
  bool has_opcode(std::string_view opcode) const { return opcodes_.contains(opcode); }

  // Null if no function is there.
  Function* function_at(Word address);
  const Routine& routine_of(Function& function);
  // If set, it may change each routine before that first runs.
  std::function<void(Routine&)> on_decoded;
  std::map<std::string, unsigned> gpu_frame_bytes;  // of functions, by their symbols

  // Gives the variable a slot and returns its address in shared memory.
  Word place_shared(const ptx::Variable& variable);
  const std::vector<SharedVariable>& shared_variables() const { return shared_; }

  // Gives every variable of a device its initial value again. Each image is loaded once for each device.
  void reset_variables(unsigned device, unsigned devices);

 private:
  struct Image {
    std::deque<LoadedModule> modules;
    SymbolTable visible;
  };

  void declare(Image& image, LoadedModule& module);
  Symbol place(const ptx::Variable& variable);
  void initialise(const LoadedModule& module);

  Memory& memory_;
  Locations& locations_;
  std::deque<Image> images_;
  std::deque<Function> functions_;
  std::unordered_set<std::string_view> opcodes_;
  std::vector<SharedVariable> shared_ = {{"dynamic shared memory"}};
  unsigned dynamic_names_ = 0;
};

}  // namespace warpgrade::sim
