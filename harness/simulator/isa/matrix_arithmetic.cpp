#include "simulator/isa/matrix_arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "simulator/isa/small_floats.hpp"
#include "simulator/machine/vectors.hpp"

namespace warpgrade::sim {
namespace {

using Bits = std::uint32_t;

constexpr SmallFormat single_format{8, 23};
constexpr SmallFormat tf32_format{8, 10};
constexpr int aligned_fraction_bits = 25;
// Sums are worked on in strips of this many columns, which is one vector.
constexpr unsigned strip = 8;

constexpr SmallFormat matrix_format(MatrixType type) {
  if (type == MatrixType::f16) return half_format;
  if (type == MatrixType::bf16) return bfloat_format;
  return type == MatrixType::tf32 ? tf32_format : single_format;
}

// The low bits of a tf32 are ignored.
constexpr Bits factor_bits(MatrixType type, const FactorWords<Bits>& words, unsigned line, unsigned k) {
  return type == MatrixType::tf32 ? words[k][line] >> 13 : words[k / 2][line] >> (k % 2 * 16) & 0xFFFF;
}

// wmma's tf32 product is two instructions deep.
unsigned group_size(const MatrixProduct& product) {
  return product.a == MatrixType::tf32 && product.shape.n == 16 ? 4 : product.shape.k;
}

// Where only one of C and D is half, the sum is made in single precision.
MatrixType working_type(const MatrixProduct& product) {
  return product.c == product.d ? product.c : MatrixType::f32;
}

void convert_sums(const MatrixProduct& product, SumWords<Bits>& sums, MatrixType from, MatrixType to) {
  if (from == to) return;
  for (Bits& sum : std::span(sums).first(product.shape.m * product.shape.n))
    sum = matrix_format(to).round(matrix_format(from).value_of(sum), Rounding::nearest);
}

struct Term {
  double value;
  int exponent;  // as it is stored, so a subnormal number has the lowest normal one
};

Term term_of(Bits bits, const SmallFormat& format) {
  const auto stored = static_cast<int>(bits >> format.fraction_bits & low_bits(format.exponent_bits));
  return {format.value_of(bits), std::max(stored, 1) - static_cast<int>(low_bits(format.exponent_bits - 1))};
}

constexpr int lowest_alignment(MatrixType sums) {
  return sums == MatrixType::f16 ? -21 : -133;
}

Bits add_terms(std::span<const Term> terms, MatrixType type) {
  const SmallFormat format = matrix_format(type);
  double plain_sum = 0;
  int top = lowest_alignment(type);
  for (const Term& term : terms) {
    plain_sum += term.value;
    if (term.value != 0) top = std::max(top, term.exponent);
  }
  if (!std::isfinite(plain_sum)) return format.round(plain_sum, Rounding::nearest);
  const double scale = std::ldexp(1.0, aligned_fraction_bits - top);
  double total = 0;
  for (const Term& term : terms) total += std::trunc(term.value * scale);
  total /= scale;
  // Even a truncated sum overflows to infinity, and a zero has no sign.
  const bool truncates = type == MatrixType::f32 && std::abs(total) < 0x1p128;
  const Word bits = format.round(total, truncates ? Rounding::zero : Rounding::nearest);
  return (bits & low_bits(format.exponent_bits + format.fraction_bits)) == 0 ? 0 : bits;
}

void add_group_slowly(const MatrixProduct& product, const FactorWords<Bits>& a, const FactorWords<Bits>& b,
                      unsigned first, SumWords<Bits>& sums) {
  const unsigned size = group_size(product);
  const MatrixType type = working_type(product);
  const auto terms_of = [&](const FactorWords<Bits>& words, unsigned line) {
    std::array<Term, 17> terms{};
    for (unsigned k = 0; k < size; ++k)
      terms[k] = term_of(factor_bits(product.a, words, line, first + k), matrix_format(product.a));
    return terms;
  };
  std::array<std::array<Term, 17>, 16> columns;
  for (unsigned column = 0; column < product.shape.n; ++column) columns[column] = terms_of(b, column);
  for (unsigned row = 0; row < product.shape.m; ++row) {
    const auto left = terms_of(a, row);
    for (unsigned column = 0; column < product.shape.n; ++column) {
      auto terms = columns[column];
      for (unsigned k = 0; k < size; ++k)
        terms[k] = {left[k].value * terms[k].value, left[k].exponent + terms[k].exponent};
      Bits& sum = sums[row * product.shape.n + column];
      terms[size] = term_of(sum, matrix_format(type));
      sum = add_terms(std::span(terms).first(size + 1), type);
    }
  }
}

// The fast way holds each number as a float, beside 2 to its exponent, or 0 for a zero. Within these
// exponents no product or scale leaves the range of a float.
constexpr int widest_factor_exponent = 48;
constexpr int widest_sum_exponent = 96;

// A cast between these keeps the bits, and a comparison gives -1 where it holds.
using IntStrip [[gnu::vector_size(4 * strip), gnu::may_alias]] = int;
using FloatStrip [[gnu::vector_size(4 * strip), gnu::may_alias]] = float;

// Splits a strip of numbers that start at bit `shift` of their words, and marks those that need the slow way.
template <MatrixType type, int widest_exponent>
LANE_INLINE void split_strip(const Bits* words, int shift, float* values, float* powers, IntStrip& unusual) {
  constexpr SmallFormat format = matrix_format(type);
  constexpr int bias = (1 << (format.exponent_bits - 1)) - 1;
  constexpr int one = 1 << format.fraction_bits;
  constexpr int highest = std::min(bias, widest_exponent);
  IntStrip bits;
  std::memcpy(&bits, words, sizeof bits);
  bits >>= shift;
  const IntStrip stored = bits >> format.fraction_bits & (2 * bias + 1);
  const IntStrip significand = (bits & (one - 1)) | ((stored != 0) & one);
  const IntStrip exponent = stored - (stored == 0) - bias;
  const IntStrip power = (significand != 0) & (exponent + 127) << 23;
  const IntStrip sign = ((bits >> (format.exponent_bits + format.fraction_bits) & 1) != 0) & INT32_MIN;
  *reinterpret_cast<IntStrip*>(powers) = power;
  *reinterpret_cast<FloatStrip*>(values) =
      __builtin_convertvector(significand, FloatStrip) * (1.0F / one) * FloatStrip(power | sign);
  unusual |= (significand != 0) & ((exponent > highest) | (exponent < -widest_exponent));
}

LANE_INLINE bool is_all_zero(const IntStrip& marks) {
  int any = 0;
  for (unsigned at = 0; at < strip; ++at) any |= marks[at];
  return any == 0;
}

struct SplitFactor {
  alignas(32) std::array<std::array<float, most_fragment_lines>, 16> values;
  alignas(32) std::array<std::array<float, most_fragment_lines>, 16> powers;
};

template <MatrixType type>
LANE_INLINE bool split_factor(const FactorWords<Bits>& words, unsigned lines, unsigned first, unsigned size,
                              SplitFactor& __restrict split) {
  IntStrip unusual{};
  for (unsigned k = 0; k < size; ++k) {
    const Bits* row = words[type == MatrixType::tf32 ? first + k : k / 2].data();
    const int shift = type == MatrixType::tf32 ? 13 : k % 2 * 16;
    for (unsigned at = 0; at < lines; at += strip) {
      split_strip<type, widest_factor_exponent>(row + at, shift, &split.values[k][at], &split.powers[k][at],
                                                unusual);
    }
  }
  return is_all_zero(unusual);
}

LANE_INLINE Bits truncated_to_single(double total) {
  return std::bit_cast<Bits>(
      static_cast<float>(std::bit_cast<double>(std::bit_cast<Word>(total) & ~low_bits(52 - 23))));
}

LANE_INLINE Bits rounded_to_half(double total) {
  // Rounding to odd first keeps the second rounding from going wrong.
  const Word wide = std::bit_cast<Word>(total);
  const Word sticky = ((wide & low_bits(29)) + low_bits(29)) & Word{1} << 29;
  const Bits single = truncated_to_single(std::bit_cast<double>(wide | sticky));
  const Bits magnitude = single & 0x7FFFFFFF;
  const Bits normal = (magnitude - (112U << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
  // Beside one half, a float's last place is that of a subnormal half.
  const Bits subnormal = std::bit_cast<Bits>(std::bit_cast<float>(magnitude) + 0.5F) - (126U << 23);
  const bool is_normal = magnitude >= 113U << 23;
  const Bits rounded = only_if(is_normal, normal) | only_if(!is_normal, subnormal);
  const Bits half = rounded - only_if(rounded > 0x7C00, rounded - 0x7C00);
  return half | only_if(half != 0, single >> 16 & 0x8000);
}

struct SplitSums {
  alignas(32) std::array<float, most_sums> values;
  alignas(32) std::array<float, most_sums> powers;
};

template <MatrixType type>
LANE_INLINE void add_strip(const SplitFactor& a, const SplitFactor& b, std::size_t size, std::size_t row,
                           std::size_t column, const SplitSums& old, std::size_t first,
                           Bits* __restrict sums) {
  constexpr int lowest = type == MatrixType::f16 ? lowest_alignment(type) : -widest_sum_exponent;
  // Positive floats compare as their bits do.
  const IntStrip least = IntStrip{} + ((127 + lowest) << 23);
  IntStrip top = *reinterpret_cast<const IntStrip*>(&old.powers[first]);
  top = top > least ? top : least;
  for (std::size_t k = 0; k < size; ++k) {
    const auto power =
        IntStrip(a.powers[k][row] * *reinterpret_cast<const FloatStrip*>(&b.powers[k][column]));
    top = power > top ? power : top;
  }
  const IntStrip unit = top - (aligned_fraction_bits << 23);
  const auto scale = FloatStrip((254 << 23) - unit);
  // Each product is below 2 to the 27th, so 16 of them fit.
  IntStrip total{};
  for (std::size_t k = 0; k < size; ++k) {
    const FloatStrip product = a.values[k][row] * *reinterpret_cast<const FloatStrip*>(&b.values[k][column]);
    total += __builtin_convertvector(product * scale, IntStrip);
  }
  const IntStrip before =
      __builtin_convertvector(*reinterpret_cast<const FloatStrip*>(&old.values[first]) * scale, IntStrip);
  using DoubleStrip [[gnu::vector_size(8 * strip)]] = double;
  using WordStrip [[gnu::vector_size(8 * strip)]] = Word;
  const DoubleStrip exact =
      (__builtin_convertvector(total, DoubleStrip) + __builtin_convertvector(before, DoubleStrip)) *
      __builtin_convertvector(FloatStrip(unit), DoubleStrip);
  if constexpr (type == MatrixType::f16) {
    for (unsigned at = 0; at < strip; ++at) sums[first + at] = rounded_to_half(exact[at]);
  } else {
    const FloatStrip truncated =
        __builtin_convertvector(DoubleStrip(WordStrip(exact) & ~low_bits(52 - 23)), FloatStrip);
    std::memcpy(sums + first, &truncated, sizeof truncated);
  }
}

// False, with nothing changed, if some number needs the slow way.
template <MatrixType type>
bool add_split_group(MatrixShape shape, const SplitFactor& a, const SplitFactor& b, unsigned size,
                     SumWords<Bits>& sums) {
  SplitSums old;
  IntStrip unusual{};
  for (std::size_t at = 0; at < std::size_t{shape.m} * shape.n; at += strip)
    split_strip<type, widest_sum_exponent>(&sums[at], 0, &old.values[at], &old.powers[at], unusual);
  if (!is_all_zero(unusual)) return false;
  for (std::size_t row = 0; row < shape.m; ++row) {
    for (std::size_t column = 0; column < shape.n; column += strip)
      add_strip<type>(a, b, size, row, column, old, row * shape.n + column, sums.data());
  }
  return true;
}

bool split_any_factor(MatrixType type, const FactorWords<Bits>& words, unsigned lines, unsigned first,
                      unsigned size, SplitFactor& split) {
  if (type == MatrixType::f16) return split_factor<MatrixType::f16>(words, lines, first, size, split);
  if (type == MatrixType::bf16) return split_factor<MatrixType::bf16>(words, lines, first, size, split);
  return split_factor<MatrixType::tf32>(words, lines, first, size, split);
}

bool add_group_quickly(const MatrixProduct& product, const FactorWords<Bits>& a, const FactorWords<Bits>& b,
                       unsigned first, SumWords<Bits>& sums) {
  const unsigned size = group_size(product);
  SplitFactor left;
  SplitFactor right;
  const auto split = fastest<split_any_factor>();
  if (!split(product.a, a, product.shape.m, first, size, left) ||
      !split(product.b, b, product.shape.n, first, size, right))
    return false;
  const auto add = working_type(product) == MatrixType::f16 ? fastest<add_split_group<MatrixType::f16>>()
                                                            : fastest<add_split_group<MatrixType::f32>>();
  return add(product.shape, left, right, size, sums);
}

void add_groups(const MatrixProduct& product, const FactorWords<Bits>& a, const FactorWords<Bits>& b,
                SumWords<Bits>& sums, bool quickly) {
  convert_sums(product, sums, product.c, working_type(product));
  for (unsigned first = 0; first < product.shape.k; first += group_size(product)) {
    if (!quickly || !add_group_quickly(product, a, b, first, sums))
      add_group_slowly(product, a, b, first, sums);
  }
  convert_sums(product, sums, working_type(product), product.d);
}

using IntegerFactor = std::array<std::array<int, most_fragment_lines>, 64>;

LANE_INLINE void unpack_integers(const FactorWords<Bits>& words, MatrixType type, unsigned lines,
                                 unsigned length, IntegerFactor& __restrict factor) {
  const unsigned bits = bits_of(type);
  const auto mask = static_cast<Bits>(low_bits(bits));
  const int sign = type == MatrixType::s8 || type == MatrixType::s4 ? 1 << (bits - 1) : 0;
  for (unsigned k = 0; k < length; ++k) {
    const Bits* row = words[k * bits / 32].data();
    for (std::size_t start = 0; start < lines; start += strip) {
      for (std::size_t at = 0; at < strip; ++at)
        factor[k][start + at] = (static_cast<int>(row[start + at] >> (k * bits % 32) & mask) ^ sign) - sign;
    }
  }
}

void add_integer_products(const MatrixProduct& product, const FactorWords<Bits>& a,
                          const FactorWords<Bits>& b, SumWords<Bits>& sums, bool saturates) {
  const MatrixShape shape = product.shape;
  IntegerFactor left;
  IntegerFactor right;
  unpack_integers(a, product.a, shape.m, shape.k, left);
  unpack_integers(b, product.b, shape.n, shape.k, right);
  for (std::size_t row = 0; row < shape.m; ++row) {
    for (std::size_t column = 0; column < shape.n; column += strip) {
      std::array<int, strip> total{};
      for (std::size_t k = 0; k < shape.k; ++k) {
        for (std::size_t at = 0; at < strip; ++at) total[at] += left[k][row] * right[k][column + at];
      }
      Bits* own = &sums[row * shape.n + column];
      for (std::size_t at = 0; at < strip; ++at) {
        const Bits sum = own[at] + total[at];
        const bool overflows = ((own[at] ^ sum) & (total[at] ^ sum)) >> 31 != 0;
        own[at] = sum ^ only_if(saturates & overflows, sum ^ (0x80000000 - (sum >> 31)));
      }
    }
  }
}

void add_double_products(MatrixShape shape, const FactorWords<Word>& a, const FactorWords<Word>& b,
                         SumWords<Word>& sums) {
  for (unsigned at = 0; at < unsigned{shape.m} * shape.n; ++at) {
    auto sum = from_word<double>(sums[at]);
    for (unsigned k = 0; k < shape.k; ++k)
      sum = std::fma(from_word<double>(a[k][at / shape.n]), from_word<double>(b[k][at % shape.n]), sum);
    sums[at] = to_word(sum);
  }
}

}  // namespace

void multiply_floats(const MatrixProduct& product, const FactorWords<Bits>& a, const FactorWords<Bits>& b,
                     SumWords<Bits>& sums) {
  add_groups(product, a, b, sums, true);
}

void multiply_floats_slowly(const MatrixProduct& product, const FactorWords<Bits>& a,
                            const FactorWords<Bits>& b, SumWords<Bits>& sums) {
  add_groups(product, a, b, sums, false);
}

void multiply_integers(const MatrixProduct& product, const FactorWords<Bits>& a, const FactorWords<Bits>& b,
                       SumWords<Bits>& sums, bool saturates) {
  fastest<add_integer_products>()(product, a, b, sums, saturates);
}

void multiply_bits(const MatrixProduct& product, const FactorWords<Bits>& a, const FactorWords<Bits>& b,
                   SumWords<Bits>& sums, bool differing) {
  const MatrixShape shape = product.shape;
  for (unsigned at = 0; at < unsigned{shape.m} * shape.n; ++at) {
    for (unsigned word = 0; word < shape.k / 32U; ++word) {
      const Bits left = a[word][at / shape.n];
      const Bits right = b[word][at % shape.n];
      sums[at] += std::popcount(differing ? left ^ right : left & right);
    }
  }
}

void multiply_doubles(const MatrixProduct& product, const FactorWords<Word>& a, const FactorWords<Word>& b,
                      SumWords<Word>& sums, Rounding rounding) {
  const RoundingScope scope(rounding);
  fastest<add_double_products>()(product.shape, a, b, sums);
}

}  // namespace warpgrade::sim
