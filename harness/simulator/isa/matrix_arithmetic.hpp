// The arithmetic of an H100's tensor cores, bit for bit.
//
// Products of half, bfloat16 or tf32 numbers are exact. A group of them and the old sum are aligned to the
// largest exponent among them, cut off 25 bits below it, and added as integers. That total is then truncated
// to single precision, or rounded to the nearest half. A product's exponent is the sum of its factors'.
#pragma once

#include "simulator/isa/fragments.hpp"

namespace warpgrade::sim {

// It fits in an instruction's `offset`. The shape has no more columns than rows.
struct MatrixProduct {
  MatrixShape shape;
  MatrixType a;
  MatrixType b;
  MatrixType c;
  MatrixType d;
};

inline constexpr unsigned most_fragment_lines = 32;
inline constexpr unsigned most_sums = 256;

// A factor as its registers hold it: element [i][line] is the i-th word along that line.
template <typename T>
using FactorWords = std::array<std::array<T, most_fragment_lines>, 16>;
// The bits of each sum, row by row.
template <typename T>
using SumWords = std::array<T, most_sums>;

// Each adds A B to the sums.
void multiply_floats(const MatrixProduct& product, const FactorWords<std::uint32_t>& a,
                     const FactorWords<std::uint32_t>& b, SumWords<std::uint32_t>& sums);
// One element at a time, for any values. multiply_floats() gives the same, mostly by a faster way.
void multiply_floats_slowly(const MatrixProduct& product, const FactorWords<std::uint32_t>& a,
                            const FactorWords<std::uint32_t>& b, SumWords<std::uint32_t>& sums);
void multiply_integers(const MatrixProduct& product, const FactorWords<std::uint32_t>& a,
                       const FactorWords<std::uint32_t>& b, SumWords<std::uint32_t>& sums, bool saturates);
// Counts the positions in which both bits are set, or with `differing` exactly one.
void multiply_bits(const MatrixProduct& product, const FactorWords<std::uint32_t>& a,
                   const FactorWords<std::uint32_t>& b, SumWords<std::uint32_t>& sums, bool differing);
// A chain of fused multiply-adds.
void multiply_doubles(const MatrixProduct& product, const FactorWords<Word>& a, const FactorWords<Word>& b,
                      SumWords<Word>& sums, Rounding rounding);

}  // namespace warpgrade::sim
