// cvt: between any two numeric types. `type` is the source's.
#include <algorithm>
#include <cmath>

#include "simulator/isa/lanewise.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warpgrade::sim {
namespace {

struct IntegerRange {
  __int128 least;
  __int128 most;
};

IntegerRange range_of(Type type) {
  const unsigned bits = 8 * ptx::bytes_of(type);
  const __int128 least = ptx::is_signed(type) ? -(__int128{1} << (bits - 1)) : 0;
  return {least, least + low_bits(bits)};
}

Word extended(In in, Word a) {
  return in.extend(a);
}

// The register may be wider than the result's type, and is then filled according to that type.
Word narrowed(In in, Word a) {
  const IntegerRange range = range_of(in.result_type);
  const __int128 value =
      in.sign_bit != 0 ? __int128{static_cast<std::int64_t>(in.extend(a))} : __int128{in.extend(a)};
  if (in.saturates) return static_cast<Word>(std::clamp(value, range.least, range.most));
  return static_cast<Word>(((value - range.least) & (range.most - range.least)) + range.least);
}

// The same for a result of 32 bits that does not saturate.
template <typename T>
Word cut_to(In in, Word a) {
  return static_cast<Word>(static_cast<T>(in.extend(a)));
}

// For the forms that round to nearest and have no other modifier.
template <typename From, typename To>
To cast(In /*in*/, From a) {
  return static_cast<To>(a);
}

Word truncated_to_int(In /*in*/, float a) {
  const double value = std::isnan(a) ? 0 : a;
  return static_cast<Word>(static_cast<std::int32_t>(std::min(std::max(value, -0x1p31), 0x1p31 - 1)));
}

Word integer_to_float(In in, Word a) {
  const RoundingScope scope(in.rounding);
  const volatile Word whole = in.extend(a);  // keeps the conversion inside the scope
  const auto convert = [&]<typename T>(T) {
    // Clang converts an unsigned word by a subtraction, which gives -0 when it rounds down.
    if (whole == 0) return T{0};
    return in.sign_bit != 0 ? static_cast<T>(static_cast<std::int64_t>(whole)) : static_cast<T>(whole);
  };
  return write_float(in.result_type == Type::f32 ? convert(float{}) : convert(double{}), in.result_type, in);
}

Word float_to_integer(In in, Word a) {
  const double value =
      round_to_integer(read_float(a, in.type, in.flushes && in.type == Type::f32), in.rounding);
  const IntegerRange range = range_of(in.result_type);
  if (std::isnan(value)) {
    const bool gives_zero = in.type != Type::f64 && ptx::bytes_of(in.result_type) < 8;
    return gives_zero ? 0
                      : static_cast<Word>(ptx::is_signed(in.result_type) ? range.least : range.most / 2 + 1);
  }
  return static_cast<Word>(
      std::clamp(static_cast<__int128>(std::clamp(value, -0x1p65, 0x1p65)), range.least, range.most));
}

// `flag` rounds to a whole number, and `variant` clamps below at zero. Only single precision is flushed.
Word float_to_float(In in, Word a) {
  double value = read_float(a, in.type, in.flushes && in.type == Type::f32);
  if (in.flag) value = round_to_integer(value, in.rounding);
  if (in.variant != 0 && value <= 0) value = 0;
  Instruction rounding = in;
  rounding.flushes = in.flushes && in.result_type == Type::f32;
  const RoundingScope scope(in.result_type == Type::f32 ? in.rounding : Rounding::nearest);
  return write_float(value, in.result_type, rounding);
}

Word floats_to_pair(In in, Word upper, Word lower) {
  return float_to_float(in, upper) << 16 | float_to_float(in, lower);
}

// Null if the conversion is none of the common ones.
Handler vectorised_conversion(In in) {
  const auto is = [&](Type from, Type to) { return in.type == from && in.result_type == to; };
  if (in.saturates || in.variant != 0) return nullptr;
  if (!ptx::is_float(in.type) && !ptx::is_float(in.result_type)) {
    if (in.result_type == Type::s32) return vectorised<cut_to<std::int32_t>>();
    if (in.result_type == Type::u32) return vectorised<cut_to<std::uint32_t>>();
    return ptx::bytes_of(in.result_type) == 8 ? vectorised<extended>() : nullptr;
  }
  if (is(Type::f32, Type::s32) && in.rounding == Rounding::zero) return vectorised<truncated_to_int>();
  if (in.rounding != Rounding::nearest || in.flushes || in.flag) return nullptr;
  if (is(Type::s32, Type::f32)) return vectorised<cast<std::int32_t, float>>();
  if (is(Type::u32, Type::f32)) return vectorised<cast<std::uint32_t, float>>();
  if (is(Type::f32, Type::f64)) return vectorised<cast<float, double>>();
  return is(Type::f64, Type::f32) ? vectorised<cast<double, float>>() : nullptr;
}

Handler choose_conversion(In in) {
  if (const Handler common = vectorised_conversion(in)) return common;
  if (ptx::is_float(in.type))
    return ptx::is_float(in.result_type) ? per_lane<float_to_float> : per_lane<float_to_integer>;
  return ptx::is_float(in.result_type) ? per_lane<integer_to_float> : per_lane<narrowed>;
}

// A tf32 is a float whose 13 lowest bits are zero. `flag` rounds ties away from zero, and `variant` clamps
// below.
Word float_to_tf32(In in, Word a) {
  constexpr std::uint32_t dropped = 0x1FFF;
  const auto bits = static_cast<std::uint32_t>(a);
  if (std::isnan(from_word<float>(a))) return (in.flag ? bits : 0x7FFFFFFF) & ~dropped;
  if (in.variant != 0 && bits >> 31 != 0) return 0;
  const std::uint32_t bias = dropped / 2 + (in.flag ? 1 : bits >> 13 & 1);
  const std::uint32_t rounded = (bits + (in.rounding == Rounding::zero ? 0 : bias)) & ~dropped;
  return in.saturates && std::isinf(from_word<float>(rounded)) ? rounded - dropped - 1 : rounded;
}

void decode_convert_to_tf32(Decoder& decoder) {
  if (decoder.set_type() != Type::f32) decoder.reject();
  decoder->flag = decoder.accept("rna");
  if (!decoder->flag) decoder->rounding = static_cast<Rounding>(decoder.require({"rn", "rz"}));
  decoder->saturates = decoder.accept("satfinite");
  decoder->variant = static_cast<std::uint8_t>(decoder.accept("relu"));
  decoder.set_operands(1);
  decoder->run = per_lane<float_to_tf32>;
}

void decode_convert(Decoder& decoder) {
  if (decoder.accept("tf32")) return decode_convert_to_tf32(decoder);
  const Type result_type = decoder.take_type();
  decoder.set_type();
  decoder->result_type = result_type;
  take_float_modifiers(decoder);
  if (const auto to_whole = decoder.choose({"rni", "rzi", "rmi", "rpi"})) {
    decoder->rounding = static_cast<Rounding>(*to_whole);
    decoder->flag = true;
  }
  decoder->variant = static_cast<std::uint8_t>(decoder.accept("relu"));
  decoder.set_operands(parts_of(result_type));
  decoder->run = parts_of(result_type) == 2 ? per_lane<floats_to_pair> : choose_conversion(*decoder);
}

}  // namespace

std::span<const Opcode> conversion_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({{"cvt", decode_convert}});
  return table;
}

}  // namespace warpgrade::sim
