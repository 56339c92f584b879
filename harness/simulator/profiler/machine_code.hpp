// The machine code (SASS) that ptxas has made of a function, as far as its cost depends on it.
//
// PTX misleads about cost: ptxas unrolls loops, merges loads from shared memory, turns a division into twenty
// instructions and spills registers. Not every toolkit has a disassembler, so the few fields that matter are
// read from the instructions themselves. They have had one format from Volta to Hopper.
#pragma once

#include <span>

#include "evidence/launch_profile.hpp"

namespace warpgrade::sim {

enum class MachineRole : std::uint8_t {
  arithmetic,
  global_load,  // or a generic one, or a texture fetch
  global_store,
  global_atomic,
  asynchronous_copy,
  local_load,
  local_store,
  shared_access,
  matrix_load,
  shared_atomic,
  shared_increment,  // adds one, and counts the lanes of an address at once
  shared_swap,       // compare-and-swap, in the loop that stands for most atomics on floats
  constant_load,
  shuffle,
  vote,
  barrier,
  copy_wait,  // for all asynchronous copies
  // These end a basic block.
  branch,
  indirect_branch,
  call,
  leave,
};

inline constexpr std::size_t machine_instruction_bytes = 16;
// Hardware counts the results that are outstanding in six scoreboards.
inline constexpr unsigned scoreboard_count = 6;

struct MachineInstruction {
  std::uint16_t opcode = 0;
  Pipeline pipeline = Pipeline::other;
  MachineRole role = MachineRole::arithmetic;
  std::uint8_t flops = 0;  // of a lane
  std::uint8_t width = 4;  // the bytes that a lane moves
  bool is_predicated = false;
  std::uint8_t stall = 1;  // cycles until the warp may issue again
  std::uint8_t result_scoreboard = scoreboard_count;
  std::uint8_t awaited_scoreboards = 0;  // a bit for each
  std::size_t target = 0;                // of a branch or call; beyond the code if it lies elsewhere
  unsigned ptx_line = 0;
};

struct MachineFunction {
  unsigned architecture = 0;
  unsigned registers = 0;
  unsigned shared_bytes = 0;  // static
  unsigned stack_bytes = 0;
  std::vector<MachineInstruction> code;
};

// `number` is the instruction's position in its function.
MachineInstruction decode_machine_instruction(std::uint64_t low, std::uint64_t high, std::size_t number,
                                              unsigned architecture);

}  // namespace warpgrade::sim
