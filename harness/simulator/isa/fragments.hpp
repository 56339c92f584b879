// Which elements of a matrix each lane of a warp holds for the tensor cores. The layouts are an H100's.
//
// A fragment is a number of lines: the rows of A and of the sums, or the columns of B. It is made of units of
// 8 lines. In a unit, lanes 4i to 4i + 3 share line i, and each holds a run of neighbouring elements.
#pragma once

#include <optional>

#include "simulator/decoder/decoder.hpp"

namespace warpgrade::sim {

enum class MatrixType : std::uint8_t { f16, bf16, tf32, f32, f64, s32, s8, u8, s4, u4, b1 };

unsigned bits_of(MatrixType type);

// A is m x k, B is k x n, and the sums are m x n.
struct MatrixShape {
  std::uint8_t m = 0;
  std::uint8_t n = 0;
  std::uint16_t k = 0;
};

inline constexpr unsigned unit_lines = 8;
inline constexpr unsigned lanes_per_line = 4;

enum class MatrixRole : std::uint8_t { a, b, sums };

struct Fragment {
  // Where a unit begins.
  struct Corner {
    unsigned line;
    unsigned position;
  };

  Fragment(MatrixRole role, MatrixShape shape, MatrixType type);

  unsigned unit_length() const { return lanes_per_line * run; }
  unsigned units() const { return lines / unit_lines * (length / unit_length()); }
  // Only sums of more than 16 bits need two.
  unsigned registers_per_unit() const { return run == 2 && bits > 16 ? 2 : 1; }
  unsigned registers() const { return units() * registers_per_unit(); }
  // The units are numbered in the order of their registers.
  Corner corner_of(unsigned unit) const;

  unsigned lines;
  unsigned length;  // of a line, in elements
  unsigned bits;    // of an element
  unsigned run;
  bool pairs_lines;  // each unit is followed by the one 8 lines further
};

// A product with more columns than rows is done as its transpose, whose A is the real B.
inline bool is_done_transposed(MatrixShape shape) {
  return shape.n > shape.m;
}
inline MatrixShape transposed(MatrixShape shape) {
  return {shape.n, shape.m, shape.k};
}

MatrixShape take_shape(Decoder& decoder);
// These take all such modifiers, in their order.
std::vector<MatrixType> take_matrix_types(Decoder& decoder);
// True for "row", and false for "col".
std::vector<bool> take_layouts(Decoder& decoder);

}  // namespace warpgrade::sim
