#include "simulator/profiler/machine_code.hpp"

namespace warpgrade::sim {
namespace {

struct OpcodeRange {
  std::uint16_t first;
  std::uint16_t last;
  Pipeline pipeline;
  MachineRole role = MachineRole::arithmetic;
  std::uint8_t flops = 0;
};

// By the low nine bits. The first match counts, and any other opcode only takes an issue slot.
constexpr auto opcode_ranges = std::to_array<OpcodeRange>({
    {0x006, 0x006, Pipeline::integer, MachineRole::vote},           // VOTE
    {0x002, 0x01f, Pipeline::integer},                              // moves, comparisons, logic, shifts, sums
    {0x020, 0x021, Pipeline::fp32, MachineRole::arithmetic, 1},     // FMUL, FADD
    {0x023, 0x023, Pipeline::fp32, MachineRole::arithmetic, 2},     // FFMA
    {0x024, 0x027, Pipeline::multiply},                             // IMAD, IDP
    {0x028, 0x029, Pipeline::fp64, MachineRole::arithmetic, 1},     // DMUL, DADD
    {0x02a, 0x02a, Pipeline::fp64},                                 // DSETP
    {0x02b, 0x02b, Pipeline::fp64, MachineRole::arithmetic, 2},     // DFMA
    {0x031, 0x031, Pipeline::half, MachineRole::arithmetic, 4},     // HFMA2
    {0x030, 0x032, Pipeline::half, MachineRole::arithmetic, 2},     // HADD2, HMUL2
    {0x033, 0x035, Pipeline::half},                                 // HSET2, and HFMA2.MMA, mostly as a move
    {0x036, 0x036, Pipeline::multiply},                             // VIADD
    {0x037, 0x037, Pipeline::tensor},                               // IMMA
    {0x03b, 0x03b, Pipeline::memory, MachineRole::matrix_load},     // LDSM
    {0x03c, 0x03d, Pipeline::tensor},                               // HMMA, BMMA
    {0x03f, 0x03f, Pipeline::tensor},                               // DMMA
    {0x03e, 0x048, Pipeline::integer},                              // packing conversions, VIMNMX
    {0x086, 0x086, Pipeline::other, MachineRole::vote},             // VOTEU
    {0x102, 0x102, Pipeline::special},                              // FCHK
    {0x100, 0x113, Pipeline::special},                              // FLO, POPC, MUFU, conversions
    {0x11d, 0x11d, Pipeline::other, MachineRole::barrier},          // BAR
    {0x143, 0x144, Pipeline::other, MachineRole::call},             // CALL
    {0x147, 0x147, Pipeline::other, MachineRole::branch},           // BRA
    {0x149, 0x149, Pipeline::other, MachineRole::indirect_branch},  // BRX
    {0x14d, 0x14d, Pipeline::other, MachineRole::leave},            // EXIT
    {0x150, 0x150, Pipeline::other, MachineRole::leave},            // RET
    {0x160, 0x16f, Pipeline::memory, MachineRole::global_load},     // TEX, TLD
    {0x180, 0x181, Pipeline::memory, MachineRole::global_load},     // LD, LDG
    {0x182, 0x182, Pipeline::other, MachineRole::constant_load},    // LDC
    {0x183, 0x183, Pipeline::memory, MachineRole::local_load},      // LDL
    {0x184, 0x184, Pipeline::memory, MachineRole::shared_access},   // LDS
    {0x185, 0x186, Pipeline::memory, MachineRole::global_store},    // ST, STG
    {0x187, 0x187, Pipeline::memory, MachineRole::local_store},     // STL
    {0x188, 0x188, Pipeline::memory, MachineRole::shared_access},   // STS
    {0x189, 0x189, Pipeline::memory, MachineRole::shuffle},         // SHFL
    {0x18c, 0x18c, Pipeline::memory, MachineRole::shared_atomic},   // ATOMS
    {0x18d, 0x18d, Pipeline::memory, MachineRole::shared_swap},     // ATOMS.CAS
    {0x18a, 0x18e, Pipeline::memory, MachineRole::global_atomic},   // ATOM, RED
    {0x197, 0x19a, Pipeline::memory, MachineRole::global_load},     // SULD
    {0x19b, 0x19e, Pipeline::memory, MachineRole::global_store},    // SUST
    {0x1a2, 0x1a9, Pipeline::memory, MachineRole::global_atomic},   // ATOMG, REDG
    {0x1ae, 0x1ae, Pipeline::memory, MachineRole::asynchronous_copy},  // LDGSTS
});

constexpr unsigned always_true = 7;  // the predicate PT

std::uint64_t bit_field(std::uint64_t word, unsigned first, unsigned count) {
  return word >> first & ((std::uint64_t{1} << count) - 1);
}

// In bytes from the next instruction.
std::int64_t branch_distance(std::uint64_t low, unsigned architecture) {
  const std::int64_t words = static_cast<std::int64_t>(low) >> 34;
  return 4 * (architecture < 90 ? words : words * 256 + static_cast<std::int64_t>(bit_field(low, 16, 8)));
}

}  // namespace

MachineInstruction decode_machine_instruction(std::uint64_t low, std::uint64_t high, std::size_t number,
                                              unsigned architecture) {
  MachineInstruction decoded{.opcode = static_cast<std::uint16_t>(bit_field(low, 0, 9)),
                             .is_predicated = bit_field(low, 12, 4) != always_true,
                             .stall = static_cast<std::uint8_t>(bit_field(high, 41, 4)),
                             .result_scoreboard = static_cast<std::uint8_t>(bit_field(high, 46, 3)),
                             .awaited_scoreboards = static_cast<std::uint8_t>(bit_field(high, 52, 6))};
  for (const OpcodeRange& range : opcode_ranges) {
    if (decoded.opcode < range.first || decoded.opcode > range.last) continue;
    decoded.pipeline = range.pipeline;
    decoded.role = range.role;
    decoded.flops = range.flops;
    break;
  }
  constexpr std::array<std::uint8_t, 8> widths = {1, 1, 2, 2, 4, 8, 16, 16};
  if (decoded.pipeline == Pipeline::memory) decoded.width = widths[bit_field(high, 9, 3)];
  if (decoded.role == MachineRole::matrix_load) decoded.width = 4 << bit_field(high, 8, 2);
  if (decoded.role == MachineRole::shared_atomic && bit_field(low, 9, 3) == 7)
    decoded.role = MachineRole::shared_increment;
  if (decoded.role == MachineRole::branch || decoded.role == MachineRole::call) {
    const std::int64_t distance =
        branch_distance(low, architecture) / std::int64_t{machine_instruction_bytes};
    const bool is_absolute = decoded.opcode == 0x143;
    decoded.target = is_absolute ? ~std::size_t{0} : number + 1 + static_cast<std::size_t>(distance);
    decoded.is_predicated |= bit_field(high, 23, 4) != always_true;
  }
  // DEPBAR, with no group left pending.
  if (decoded.opcode == 0x11a && bit_field(low, 38, 6) == 0) decoded.role = MachineRole::copy_wait;
  // BRA.DIV leads to a second copy of a shuffle, for a warp that has not come together again.
  if (decoded.role == MachineRole::branch && bit_field(low, 32, 2) == 2)
    decoded.role = MachineRole::arithmetic;
  return decoded;
}

}  // namespace warpgrade::sim
