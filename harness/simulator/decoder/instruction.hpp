// Decoded code. All names are resolved and each instruction points straight at the function that runs it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "simulator/machine/history.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warpgrade::sim {

using ptx::Space;
using ptx::Type;

class Warp;
struct Instruction;

// Runs an instruction for some lanes of a warp, of which there is at least one.
using Handler = void (*)(Warp& warp, const Instruction& instruction, Mask lanes);

// An index into a frame's registers. Literals are registers too, filled once.
using Register = std::uint32_t;
inline constexpr Register no_register = ~Register{0};

enum class Rounding : std::uint8_t { nearest, zero, down, up };

// What the analyses of a function need to know about an instruction.
enum class Role : std::uint8_t {
  compute,
  copy,
  load,
  store,
  atomic,
  fence,
  print,
  // These end a basic block, and those after `barrier` decide which instruction is next.
  barrier,
  branch,
  branch_table,
  call,
  leave
};

// The registers of an instruction that has more than `in` and `out` hold, as a product of matrices does.
struct WideOperands {
  std::vector<Register> in;
  std::vector<Register> out;
};

enum class Strength : std::uint8_t {
  plain,
  marked_volatile,
  atomic,
  polling,  // a load that is meant to meet other threads' writes, in the way that its Idiom says
};

// The threads that an atomic or a fence is meant for.
enum class Scope : std::uint8_t { block, device };

// What the code around an access shows it to be for.
enum class Idiom : std::uint8_t {
  none,
  poll,      // a volatile load or an atomic that waits for a value, or only looks at one
  signal,    // a store that raises a flag after a fence
  guess,     // the first read of a compare-and-swap loop
  precheck,  // a read that only decides whether to do an atomic
  swap,      // an exchange or a compare-and-swap, which may take a lock
  slot,      // an atomic update whose result decides nothing, such as a place in a list
};

struct Instruction {
  Handler run = nullptr;
  std::uint32_t number = 0;  // its position in the routine's code
  Register guard = no_register;
  LocationId location = unknown_location;
  bool guard_negated = false;
  bool starts_block = false;
  std::array<Register, 4> out = {no_register, no_register, no_register, no_register};
  std::array<Register, 6> in = {no_register, no_register, no_register, no_register, no_register, no_register};

  const WideOperands* wide = nullptr;  // beside `in` and `out`; the routine owns them

  // To extend an operand of `type` to a whole word without a branch.
  Word value_mask = ~Word{0};
  Word sign_bit = 0;
  Word offset = 0;  // added to the address, which is in[0]

  Type type = Type::b32;
  Type result_type = Type::b32;  // where it differs
  Space space = Space::generic;
  Rounding rounding = Rounding::nearest;
  Role role = Role::compute;
  Strength strength = Strength::plain;
  std::uint8_t type_bytes = 4;
  std::uint8_t variant = 0;  // the opcode's own choice of operation
  std::uint8_t count = 1;    // of a vector's elements
  bool flushes = false;      // subnormal numbers to zero
  bool saturates = false;
  bool flag = false;          // the opcode's own switch
  bool asynchronous = false;  // a store that is not complete until its thread has waited for it
  Scope scope = Scope::device;
  Idiom idiom = Idiom::none;
  // What an access or a fence declares. The likes of atomicAdd() and volatile accesses declare none.
  bool relaxed = false;
  bool releases = false;
  bool acquires = false;
  bool observes = false;       // it is not plain, and the thread uses the value that it reads
  bool past_barriers = false;  // it is in a kernel that has barriers, none of which can follow it
  bool reaches_host = false;   // its scope is the whole system

  std::uint32_t target = 0;  // an instruction, or an entry in one of the routine's tables
  // Of two divergent paths, the one with the lower rank runs first. That lets them meet again as early as
  // they can.
  std::uint32_t rank = 0;

  void set_type(Type operand_type) {
    type = operand_type;
    type_bytes = static_cast<std::uint8_t>(ptx::bytes_of(type));
    value_mask = type == Type::pred ? 1 : low_bits(bits());
    sign_bit = ptx::is_signed(type) ? Word{1} << (bits() - 1) : 0;
  }
  unsigned bits() const { return 8U * type_bytes; }
  Word extend(Word word) const { return ((word & value_mask) ^ sign_bit) - sign_bit; }
  // Compares as an unsigned number the way that the word compares as `type`.
  Word order_key(Word word) const { return (word & value_mask) ^ sign_bit; }
};

// Every register that the instruction reads, its guard too.
template <typename Visit>
void for_each_source(const Instruction& instruction, Visit visit) {
  if (instruction.guard != no_register) visit(instruction.guard);
  for (const Register source : instruction.in) {
    if (source != no_register) visit(source);
  }
  if (instruction.wide == nullptr) return;
  for (const Register source : instruction.wide->in) visit(source);
}

template <typename Visit>
void for_each_result(const Instruction& instruction, Visit visit) {
  for (const Register result : instruction.out) {
    if (result != no_register) visit(result);
  }
  if (instruction.wide == nullptr) return;
  for (const Register result : instruction.wide->out) visit(result);
}

// Bytes of a frame's stack memory, or of a kernel's parameters.
struct Slot {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct CallSite {
  std::vector<Slot> arguments;
  std::vector<Slot> results;
};

struct Routine {
  std::vector<Instruction> code;
  std::uint32_t register_count = 0;
  std::vector<std::pair<Register, Word>> literals;
  Register frame_pointer = no_register;  // holds the local address of the frame
  Register carry = no_register;
  std::uint32_t frame_bytes = 0;
  std::uint32_t gpu_frame_bytes = 0;  // what a call of it takes of a thread's stack on a GPU; 0 if unknown
  CallSite signature;  // a kernel's arguments are in the parameter window, a function's in its frame
  std::uint32_t parameter_bytes = 0;
  bool calls_functions = false;
  // It may order some warps and not others: by a fence, a release, a barrier with a count, or a call.
  bool orders_selectively = false;
  bool copies_asynchronously = false;

  const ptx::Function* syntax = nullptr;
  std::vector<std::uint32_t> statement_starts;  // in `code`, for each statement of the body and for the end

  std::vector<Register> read_before_set;  // on some path through the code
  std::vector<CallSite> calls;
  std::vector<std::vector<std::uint32_t>> branch_tables;
  std::vector<std::unique_ptr<WideOperands>> wide_operands;
  std::vector<std::string> unsupported;  // what the instructions that cannot run are
};

}  // namespace warpgrade::sim
