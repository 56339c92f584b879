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
            memory_opcodes(), texture_opcodes(), surface_opcodes(), video_opcodes(), control_opcodes(),
            collective_opcodes(), matrix_opcodes(), async_copy_opcodes(), mbarrier_opcodes()});
  if (const auto found = floating.find(statement.opcode);
      found != floating.end() && has_float_type(statement))
    return found->second;
  const auto found = others.find(statement.opcode);
  return found == others.end() ? nullptr : found->second;
}

std::string describe_unsupported(const ptx::Statement& statement) {
  // By a part of the instruction's name. The first that fits counts.
  static constexpr auto features = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"wgmma", "wgmma, the tensor-core instructions of warp groups"},
      {"tcgen05", "the tensor cores of compute capability 10"},
      {"mma.sp", "sparse matrices on tensor cores"},
      {".e4m3", "8-bit floats"},
      {".e5m2", "8-bit floats"},
      {"async.bulk", "TMA, the tensor memory accelerator"},
      {"tensormap", "TMA, the tensor memory accelerator"},
      {"cluster", "thread block clusters"},
      {"mapa", "thread block clusters"},
      {"getctarank", "thread block clusters"},
  });
  std::string form = statement.opcode;
  for (const std::string& modifier : statement.modifiers) form += "." + modifier;
  for (const auto& [part, feature] : features) {
    if (form.find(part) != std::string::npos) return fmt::format("{} ({})", feature, form);
  }
  return "the PTX instruction " + form;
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
