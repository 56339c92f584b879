#include "simulator/ptx/syntax.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace warpgrade::ptx {
namespace {

struct TypeInfo {
  std::string_view name;
  unsigned bytes;
};

// In the order of the enumeration.
constexpr auto types = std::to_array<TypeInfo>({
    {"pred", 1}, {"b8", 1},    {"b16", 2},  {"b32", 4},    {"b64", 8}, {"b128", 16}, {"u8", 1},
    {"u16", 2},  {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2}, {"s32", 4},   {"s64", 8},
    {"f16", 2},  {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"f32", 4}, {"f64", 8},
});

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  const auto* found = std::ranges::find(types, name, &TypeInfo::name);
  if (found == types.end()) return std::nullopt;
  return static_cast<Type>(found - types.begin());
}

unsigned bytes_of(Type type) {
  return types[static_cast<std::size_t>(type)].bytes;
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "global") return Space::global;
  if (name == "const") return Space::constant;
  // A block that is launched without a cluster is a cluster by itself.
  if (name == "shared" || name == "shared::cta" || name == "shared::cluster") return Space::shared;
  if (name == "local") return Space::local;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::param;
  if (name == "reg") return Space::reg;
  return std::nullopt;
}

std::uint64_t literal_bits(const Operand& literal, Type type) {
  if (type == Type::pred) return literal.value != 0 ? 1 : 0;
  if (type == Type::f32 && literal.form == Operand::Form::f64) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(literal.value)));
  }
  if (type == Type::f64 && literal.form == Operand::Form::f32) {
    return std::bit_cast<std::uint64_t>(
        static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(literal.value))));
  }
  return literal.value;
}

}  // namespace warpgrade::ptx
