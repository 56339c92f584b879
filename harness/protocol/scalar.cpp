#include "protocol/scalar.hpp"

#include <cmath>
#include <cstring>
#include <limits>
#include <map>

namespace warpgrade {

std::optional<Scalar> scalar_named(std::string_view spelling) {
  using enum Scalar;
  static const std::map<std::string_view, Scalar> spellings = {
      {"char", i8},
      {"signed char", i8},
      {"int8_t", i8},
      {"unsigned char", u8},
      {"uint8_t", u8},
      {"short", i16},
      {"int16_t", i16},
      {"unsigned short", u16},
      {"uint16_t", u16},
      {"int", i32},
      {"int32_t", i32},
      {"unsigned", u32},
      {"unsigned int", u32},
      {"uint32_t", u32},
      {"long", i64},
      {"long long", i64},
      {"int64_t", i64},
      {"unsigned long", u64},
      {"unsigned long long", u64},
      {"uint64_t", u64},
      {"size_t", u64},
      {"float", f32},
      {"double", f64},
  };
  if (spelling.starts_with("std::")) spelling.remove_prefix(5);
  const auto found = spellings.find(spelling);
  if (found == spellings.end()) return std::nullopt;
  return found->second;
}

bool can_hold(Scalar type, double value) {
  return with_type(type, [&]<typename T>(T) {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::is_integer) {
      return value == std::floor(value) && value >= static_cast<double>(Limits::min()) &&
             value < std::ldexp(1.0, Limits::digits);
    } else {
      return std::abs(value) <= Limits::max();
    }
  });
}

std::uint64_t scalar_bits(Scalar type, double value) {
  return with_type(type, [&]<typename T>(T) {
    const auto typed = static_cast<T>(value);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &typed, sizeof typed);
    return bits;
  });
}

}  // namespace warpgrade
