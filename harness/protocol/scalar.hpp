// The numeric types that an entry function's arguments and buffers can have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace warpgrade {

enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

// Calls `action` with a zero of the C++ type that `type` stands for.
template <typename Action>
constexpr auto with_type(Scalar type, Action action) {
  switch (type) {
    case Scalar::i8: return action(std::int8_t{});
    case Scalar::u8: return action(std::uint8_t{});
    case Scalar::i16: return action(std::int16_t{});
    case Scalar::u16: return action(std::uint16_t{});
    case Scalar::i32: return action(std::int32_t{});
    case Scalar::u32: return action(std::uint32_t{});
    case Scalar::i64: return action(std::int64_t{});
    case Scalar::u64: return action(std::uint64_t{});
    case Scalar::f32: return action(float{});
    case Scalar::f64: break;
  }
  return action(double{});
}

constexpr std::size_t size_of(Scalar type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

constexpr bool is_floating(Scalar type) {
  return type == Scalar::f32 || type == Scalar::f64;
}

// From a C++ spelling with single spaces: "float", "unsigned char", "std::size_t".
std::optional<Scalar> scalar_named(std::string_view spelling);

// Whether the type holds the value: in range and, for an integer type, whole.
bool can_hold(Scalar type, double value);

// The value's bytes as that type, in the low end of a word.
std::uint64_t scalar_bits(Scalar type, double value);

}  // namespace warpgrade
