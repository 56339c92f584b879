// Floating-point arithmetic. Plain single and double forms run as vector code. All others go through double,
// which has enough bits to round a sum, product, quotient or root of narrower types correctly. Approximate
// instructions give the correctly rounded result, which lies within every bound in the PTX manual.
#include <cmath>
#include <limits>

#include "simulator/isa/lanewise.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warpgrade::sim {
namespace {

// Which NaN an operation passes on depends on the order in which the compiler puts its operands. This fixes
// the choice: the first, made quiet. Single precision has only one NaN anyway.
template <typename T>
T settle_nan(T result, T a, T b, T c = 0) {
  if constexpr (std::is_same_v<T, float>) return result;
  constexpr Word invalid_operation = 0xFFF8'0000'0000'0000;
  constexpr Word quiet = Word{1} << 51;
  const auto if_nan = [](double value, Word bits, Word otherwise) {
    return std::isnan(value) ? bits : otherwise;
  };
  const Word nan = if_nan(a, to_word(a), if_nan(b, to_word(b), if_nan(c, to_word(c), invalid_operation)));
  return from_word<T>(if_nan(result, nan | quiet, to_word(result)));
}

template <typename T>
T float_sum(In /*in*/, T a, T b) {
  return settle_nan(a + b, a, b);
}
template <typename T>
T float_difference(In /*in*/, T a, T b) {
  return settle_nan(a - b, a, b);
}
template <typename T>
T float_product(In /*in*/, T a, T b) {
  return settle_nan(a * b, a, b);
}
template <typename T>
T float_quotient(In /*in*/, T a, T b) {
  return settle_nan(a / b, a, b);
}
template <typename T>
T fused(In /*in*/, T a, T b, T c) {
  return settle_nan(std::fma(a, b, c), a, b, c);
}

// Here rounding twice could differ from rounding once, unless the first rounding keeps a trace of what it
// drops.
double fused_any(In in, double a, double b, double c) {
  if (in.type == Type::f64) return std::fma(a, b, c);
  if (in.type == Type::f32)
    return std::fmaf(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
  const double product = a * b;
  double total = product + c;
  const double lost = std::abs(product) > std::abs(c) ? c - (total - product) : product - (total - c);
  if (std::isfinite(total) && lost != 0 && (to_word(total) & 1) == 0)
    total = std::nextafter(total, lost * INFINITY);
  return in.flag && total <= 0 ? 0 : total;
}

// For a divisor this large the hardware's reciprocal is zero.
template <typename T>
T quick_quotient(In /*in*/, T a, T b) {
  return a / (std::abs(b) > T{0x1p126} ? std::copysign(std::numeric_limits<T>::infinity(), b) : b);
}

template <typename T>
T reciprocal(In /*in*/, T a) {
  return 1 / a;
}
template <typename T>
T root(In /*in*/, T a) {
  return std::sqrt(a);
}
double reciprocal_root(In /*in*/, double a) {
  return 1 / std::sqrt(a);
}
double sine(In /*in*/, double a) {
  return std::sin(a);
}
double cosine(In /*in*/, double a) {
  return std::cos(a);
}
double logarithm(In /*in*/, double a) {
  return std::log2(a);
}
double power_of_two(In /*in*/, double a) {
  return std::exp2(a);
}
double hyperbolic_tangent(In /*in*/, double a) {
  return std::tanh(a);
}
template <typename T>
T absolute(In /*in*/, T a) {
  return std::abs(a);
}
template <typename T>
T opposite(In /*in*/, T a) {
  return -a;
}

// A NaN loses against a number, unless `flag` asks for it. Zeros are ordered by their signs.
template <typename T, bool wants_lower>
T extreme(In in, T a, T b) {
  const bool is_lower = (a < b) | ((a == b) & std::signbit(a));
  T chosen = is_lower == wants_lower ? a : b;
  chosen = std::isnan(b) ? (in.flag ? b : a) : chosen;
  return std::isnan(a) ? (in.flag ? a : b) : chosen;
}

Word with_sign_of(In in, Word a, Word b) {
  const Word sign = Word{1} << (in.bits() - 1);
  return (a & sign) | (b & ~sign);
}

// The double forms that only seed an iteration look at, and give, the upper 32 bits.
template <auto meaning>
Word coarse(In in, Word a) {
  const auto flushed = [](double value) {
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0, value) : value;
  };
  const double result = flushed(meaning(in, flushed(from_word<double>(a & ~low_bits(32)))));
  return (std::isnan(result) ? low_bits(63) : to_word(result)) & ~low_bits(32);
}

bool is_of_class(In in, Word a) {
  const int found =
      in.type == Type::f32 ? std::fpclassify(from_word<float>(a)) : std::fpclassify(from_word<double>(a));
  const std::array<bool, 6> answers = {
      found != FP_INFINITE && found != FP_NAN, found == FP_INFINITE, found != FP_NAN, found == FP_NAN,
      found == FP_NORMAL || found == FP_ZERO,  found == FP_SUBNORMAL};
  return answers[in.variant];
}

template <auto meaning, typename = decltype(meaning)>
struct General;

template <auto meaning, typename... A>
struct General<meaning, double (*)(In, A...)> {
  static constexpr std::size_t sources = sizeof...(A);

  static Word on_words(In in, std::conditional_t<true, Word, A>... words) {
    const RoundingScope scope(in.rounding);
    Word result = 0;
    for (unsigned part = 0; part < parts_of(in.type); ++part) {
      result |= write_float(meaning(in, read_float(words, in.type, in.flushes, part)...), in.type, in)
                << (16 * part);
    }
    return result;
  }
};

// A meaning in single precision that obeys .ftz.
template <auto meaning, typename = std::decay_t<decltype(meaning)>>
struct Single;

template <auto meaning, typename R, typename... A>
struct Single<meaning, R (*)(In, A...)> {
  static float on_floats(In in, std::conditional_t<true, float, A>... values) {
    const auto flushed = [&](float value) { return in.flushes ? without_subnormal(value) : value; };
    return flushed(static_cast<float>(meaning(in, flushed(values)...)));
  }
  // Its wider result keeps the upper halves of words out of a costly meaning.
  static Word on_lower_halves(In in, std::conditional_t<true, float, A>... values) {
    return to_word(on_floats(in, values...));
  }
};

bool is_plain_single(In in) {
  return in.type == Type::f32 && in.rounding == Rounding::nearest && !in.saturates;
}

template <auto meaning>
void decode_general(Decoder& decoder) {
  decoder.set_type();
  take_float_modifiers(decoder);
  decoder.accept_any({"approx", "full"});
  decoder.set_operands(General<meaning>::sources);
  decoder->run = per_lane<General<meaning>::on_words>;
}

template <auto for_float, auto for_double, auto general = for_double>
void decode_common(Decoder& decoder) {
  decode_general<general>(decoder);
  if (is_plain_single(*decoder))
    decoder->run = decoder->flushes ? vectorised<Single<for_float>::on_floats>() : vectorised<for_float>();
  if (decoder->type == Type::f64 && decoder->rounding == Rounding::nearest && !decoder->flushes &&
      !decoder->saturates)
    decoder->run = vectorised<for_double>();
}

template <auto general, auto for_float>
void decode_with_single(Decoder& decoder) {
  decode_general<general>(decoder);
  if (is_plain_single(*decoder)) decoder->run = vectorised<for_float>();
}

template <auto meaning>
void decode_transcendental(Decoder& decoder) {
  decode_general<meaning>(decoder);
  if (is_plain_single(*decoder)) decoder->run = per_lane<Single<meaning>::on_floats>;
}

void decode_fused(Decoder& decoder) {
  decode_common<fused<float>, fused<double>, fused_any>(decoder);
  decoder->flag = decoder.accept("relu");
}

void decode_divide(Decoder& decoder) {
  if (decoder.accept("approx"))
    return decode_with_single<quick_quotient<double>, Single<quick_quotient<float>>::on_floats>(decoder);
  decode_common<float_quotient<float>, float_quotient<double>>(decoder);
}

template <auto meaning, auto for_float>
void decode_inverse(Decoder& decoder) {
  decode_with_single<meaning, for_float>(decoder);
  if (decoder->type == Type::f64 && decoder->flushes) decoder->run = per_lane<coarse<meaning>>;
}

template <bool wants_lower>
void decode_extreme(Decoder& decoder) {
  decode_with_single<extreme<double, wants_lower>, Single<extreme<float, wants_lower>>::on_floats>(decoder);
  decoder->flag = decoder.accept("NaN");
}

void decode_class_test(Decoder& decoder) {
  decode_simple<is_of_class, 1>(decoder);
  decoder->variant = decoder.require({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
}

}  // namespace

std::span<const Opcode> float_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"add", decode_common<float_sum<float>, float_sum<double>>},
      {"sub", decode_common<float_difference<float>, float_difference<double>>},
      {"mul", decode_common<float_product<float>, float_product<double>>},
      {"fma", decode_fused},
      {"mad", decode_fused},
      {"div", decode_divide},
      {"rcp", decode_inverse<reciprocal<double>, Single<reciprocal<float>>::on_floats>},
      {"rsqrt", decode_inverse<reciprocal_root, Single<reciprocal_root>::on_lower_halves>},
      {"sqrt", decode_with_single<root<double>, Single<root<float>>::on_floats>},
      {"sin", decode_transcendental<sine>},
      {"cos", decode_transcendental<cosine>},
      {"lg2", decode_transcendental<logarithm>},
      {"ex2", decode_transcendental<power_of_two>},
      {"tanh", decode_general<hyperbolic_tangent>},
      {"abs", decode_with_single<absolute<double>, Single<absolute<float>>::on_floats>},
      {"neg", decode_with_single<opposite<double>, Single<opposite<float>>::on_floats>},
      {"min", decode_extreme<true>},
      {"max", decode_extreme<false>},
      {"copysign", decode_simple<with_sign_of, 2>},
      {"testp", decode_class_test},
  });
  return table;
}

}  // namespace warpgrade::sim
