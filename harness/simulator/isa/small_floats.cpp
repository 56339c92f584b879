#include "simulator/isa/small_floats.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>

namespace warpgrade::sim {
namespace {

const SmallFormat& format_of(Type type) {
  return type == Type::f16 || type == Type::f16x2 ? half_format : bfloat_format;
}

Word flush(Word bits, Type type) {
  const int fraction_bits = type == Type::f32 ? 23 : format_of(type).fraction_bits;
  const Word sign = type == Type::f32 ? 0x80000000 : 0x8000;
  return (bits & (sign - 1)) >> fraction_bits == 0 ? bits & sign : bits;
}

}  // namespace

double SmallFormat::value_of(Word bits) const {
  const int bias = (1 << (exponent_bits - 1)) - 1;
  const auto fraction = static_cast<double>(bits & low_bits(fraction_bits));
  const auto exponent = static_cast<int>((bits >> fraction_bits) & low_bits(exponent_bits));
  double magnitude = std::ldexp(fraction + (exponent == 0 ? 0 : 1 << fraction_bits),
                                std::max(exponent, 1) - bias - fraction_bits);
  if (exponent == 2 * bias + 1) magnitude = fraction == 0 ? INFINITY : NAN;
  return ((bits >> (exponent_bits + fraction_bits)) & 1) != 0 ? -magnitude : magnitude;
}

Word SmallFormat::round(double value, Rounding rounding) const {
  const Word sign = std::signbit(value) ? Word{1} << (exponent_bits + fraction_bits) : 0;
  const Word infinity = low_bits(exponent_bits) << fraction_bits;
  if (std::isnan(value)) return low_bits(exponent_bits + fraction_bits);
  if (std::isinf(value)) return sign | infinity;
  const int lowest = 2 - (1 << (exponent_bits - 1));
  const int exponent = value == 0 ? lowest : std::max(std::ilogb(value), lowest);
  const auto steps =
      static_cast<Word>(std::abs(round_to_integer(std::ldexp(value, fraction_bits - exponent), rounding)));
  // A carry out of the fraction lands in the exponent, where it belongs.
  const Word magnitude = (static_cast<Word>(exponent - lowest) << fraction_bits) + steps;
  if (magnitude < infinity) return sign | magnitude;
  const bool outwards =
      rounding == Rounding::nearest || rounding == (sign != 0 ? Rounding::down : Rounding::up);
  return sign | (outwards ? infinity : infinity - 1);
}

double read_float(Word word, Type type, bool flushes, unsigned part) {
  if (type == Type::f64) return from_word<double>(word);
  word >>= 16 * part;
  if (flushes) word = flush(word, type);
  return type == Type::f32 ? from_word<float>(word) : format_of(type).value_of(word);
}

Word write_float(double value, Type type, const Instruction& instruction) {
  if (instruction.saturates) value = value > 0 ? std::min(value, 1.0) : 0;
  if (type == Type::f64) return to_word(value);
  const Word bits = type == Type::f32 ? to_word(static_cast<float>(value))
                                      : format_of(type).round(value, instruction.rounding);
  return instruction.flushes ? flush(bits, type) : bits;
}

double round_to_integer(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    case Rounding::nearest: break;
  }
  return std::nearbyint(value);
}

RoundingScope::RoundingScope(Rounding rounding) : changed_(rounding != Rounding::nearest) {
  constexpr std::array modes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (changed_) std::fesetround(modes[static_cast<std::size_t>(rounding)]);
}

RoundingScope::~RoundingScope() {
  if (changed_) std::fesetround(FE_TONEAREST);
}

}  // namespace warpgrade::sim
