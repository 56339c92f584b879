#include "simulator/isa/opcodes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "simulator/machine/warp.hpp"

namespace warpgrade::sim {
namespace {

using Table = std::unordered_map<std::string_view, Decode>;

Table join(std::initializer_list<std::span<const Opcode>> families) {
  Table table;
  for (const auto family : families) {
    for (const Opcode& opcode : family) table[opcode.name] = opcode.decode;
  }
  return table;
}

bool has_float_type(const ptx::Statement& statement) {
  return std::ranges::any_of(statement.modifiers, [](const std::string& modifier) {
    const auto type = ptx::type_named(modifier);
    return type && ptx::is_float(*type);
  });
}

}  // namespace

Decode find_opcode(const ptx::Statement& statement) {
  static const Table floating = join({float_opcodes()});
  static const Table others =
      join({integer_opcodes(), bit_opcodes(), comparison_opcodes(), conversion_opcodes(), move_opcodes(),
            memory_opcodes(), texture_opcodes(), control_opcodes(), collective_opcodes()});
  if (const auto found = floating.find(statement.opcode);
      found != floating.end() && has_float_type(statement))
    return found->second;
  const auto found = others.find(statement.opcode);
  return found == others.end() ? nullptr : found->second;
}

std::string describe_unsupported(const ptx::Statement& statement) {
  static const std::map<std::string_view, std::string_view> features = {
      {"wmma", "tensor cores"},
      {"mma", "tensor cores"},
      {"wgmma", "tensor cores"},
      {"ldmatrix", "tensor cores"},
      {"suld", "surfaces"},
      {"sust", "surfaces"},
      {"cp", "asynchronous copies to shared memory"},
      {"mbarrier", "asynchronous barriers"},
  };
  std::string form = statement.opcode;
  for (const std::string& modifier : statement.modifiers) form += "." + modifier;
  const auto feature = features.find(statement.opcode);
  return feature == features.end() ? "the PTX instruction " + form
                                   : fmt::format("{} ({})", feature->second, form);
}

void run_unsupported(Warp& warp, const Instruction& instruction, Mask lanes) {
  const std::string& what = warp.frame().routine->unsupported[instruction.target];
  warp.device.log.stop(warp.finding(FindingKind::unsupported, instruction, first_lane(lanes),
                                    "the simulator does not support " + what, ""));
}

void take_float_modifiers(Decoder& decoder) {
  decoder->rounding = static_cast<Rounding>(decoder.choose({"rn", "rz", "rm", "rp"}).value_or(0));
  decoder->flushes = decoder.accept("ftz");
  decoder->saturates = decoder.accept("sat");
}

}  // namespace warpgrade::sim
