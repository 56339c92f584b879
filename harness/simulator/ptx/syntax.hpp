// A PTX module as it is written. What the instructions mean is the simulator's business.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpgrade::ptx {

// Input that cannot be read, or that uses something the simulator lacks. It never counts against a student.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Type : std::uint8_t {
  pred,
  b8,
  b16,
  b32,
  b64,
  b128,
  u8,
  u16,
  u32,
  u64,
  s8,
  s16,
  s32,
  s64,
  f16,
  f16x2,
  bf16,
  bf16x2,
  f32,
  f64
};

std::optional<Type> type_named(std::string_view name);
unsigned bytes_of(Type type);

constexpr bool is_signed(Type type) {
  return type >= Type::s8 && type <= Type::s64;
}

constexpr bool is_float(Type type) {
  return type >= Type::f16;
}

enum class Space : std::uint8_t { generic, global, constant, shared, local, param, reg };

std::optional<Space> space_named(std::string_view name);

struct Operand {
  enum class Form : std::uint8_t {
    name,  // a register, variable, function or label, plus `value` as an offset
    integer,
    f32,  // `value` holds the bits
    f64,
    address,  // [parts]
    vector,   // {parts}
    list,     // (parts)
    pair,     // first|second
  };

  Form form = Form::integer;
  std::string name;
  std::uint64_t value = 0;
  bool negated = false;
  std::vector<Operand> parts;
};

struct Variable {
  std::string name;
  Space space = Space::reg;
  Type type = Type::b8;
  std::uint64_t bytes = 0;  // 0 for an array without a size
  unsigned alignment = 1;
  unsigned register_count = 0;  // %r<N> declares N registers
  bool external = false;
  bool visible = false;  // to other files
  bool managed = false;
  std::vector<Operand> initial;  // one for each element; a name stands for its address
};

// A source line, and the position that its function was inlined at.
struct Position {
  unsigned file = 0;
  unsigned line = 0;
  int caller = -1;
};

struct Statement {
  std::string opcode;
  std::vector<std::string> modifiers;  // without their dots
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  unsigned scope = 0;
  int position = -1;
  unsigned line = 0;  // of the PTX
};

// What one pair of braces declares. Scope 0 is the function's body.
struct Scope {
  int parent = -1;
  std::vector<Variable> variables;
  std::map<std::string, std::size_t> labels;  // to the index of a statement
  std::map<std::string, std::vector<std::string>> branch_targets;
};

struct Function {
  std::string name;
  bool kernel = false;
  bool visible = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::uint64_t max_threads = 0;  // from __launch_bounds__; 0 if not given
  std::vector<Scope> scopes;
  std::vector<Statement> body;
};

struct Module {
  std::map<unsigned, std::string> files;
  std::vector<Position> positions;
  std::vector<Variable> variables;
  std::vector<Function> functions;  // those with a body
};

// The bits of a literal when it is used as `type`.
std::uint64_t literal_bits(const Operand& literal, Type type);

// Throws Unsupported.
Module parse(std::string_view text);

}  // namespace warpgrade::ptx
