// Floating-point values of any PTX type, by way of double, and the modifiers that apply to them.
#pragma once

#include "simulator/decoder/instruction.hpp"

namespace warpgrade::sim {

struct SmallFormat {
  int exponent_bits;
  int fraction_bits;

  double value_of(Word bits) const;
  Word round(double value, Rounding rounding) const;
};

inline constexpr SmallFormat half_format{5, 10};
inline constexpr SmallFormat bfloat_format{8, 7};

// 2 for the types that hold a pair, else 1.
constexpr unsigned parts_of(Type type) {
  return type == Type::f16x2 || type == Type::bf16x2 ? 2 : 1;
}

// One part of a word of that type. With `flushes`, a subnormal one is zero, but for a double.
double read_float(Word word, Type type, bool flushes, unsigned part = 0);
// Rounds to one part of that type, applying the instruction's .ftz and .sat.
Word write_float(double value, Type type, const Instruction& instruction);

double round_to_integer(double value, Rounding rounding);

// Sets the processor's rounding mode for its lifetime.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding);
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope();

 private:
  bool changed_;
};

}  // namespace warpgrade::sim
