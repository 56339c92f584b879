#include "simulator/isa/fragments.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace warpgrade::sim {

unsigned bits_of(MatrixType type) {
  constexpr std::array<unsigned, 11> bits = {16, 16, 32, 32, 64, 32, 8, 8, 4, 4, 1};
  return bits[static_cast<std::size_t>(type)];
}

Fragment::Fragment(MatrixRole role, MatrixShape shape, MatrixType type)
    : lines(role == MatrixRole::b ? shape.n : shape.m),
      length(role == MatrixRole::sums ? shape.n : shape.k),
      bits(bits_of(type)),
      run(role == MatrixRole::sums ? 2 : std::max(1U, 32 / bits)),
      pairs_lines(role != MatrixRole::b && lines > unit_lines) {}

Fragment::Corner Fragment::corner_of(unsigned unit) const {
  const unsigned along = length / unit_length();
  if (!pairs_lines) return {unit / along * unit_lines, unit % along * unit_length()};
  return {(unit / 2 / along * 2 + unit % 2) * unit_lines, unit / 2 % along * unit_length()};
}

MatrixShape take_shape(Decoder& decoder) {
  static constexpr auto shapes = std::to_array<MatrixShape>({{16, 16, 16},
                                                             {32, 8, 16},
                                                             {8, 32, 16},
                                                             {16, 16, 8},
                                                             {16, 8, 4},
                                                             {16, 8, 8},
                                                             {16, 8, 16},
                                                             {16, 8, 32},
                                                             {16, 8, 64},
                                                             {16, 8, 128},
                                                             {16, 8, 256},
                                                             {8, 8, 4},
                                                             {8, 8, 16},
                                                             {8, 8, 32},
                                                             {8, 8, 128}});
  for (const MatrixShape shape : shapes) {
    if (decoder.accept(fmt::format("m{}n{}k{}", shape.m, shape.n, shape.k))) return shape;
  }
  decoder.reject();
}

std::vector<MatrixType> take_matrix_types(Decoder& decoder) {
  std::vector<MatrixType> types;
  while (const auto type =
             decoder.take_first({"f16", "bf16", "tf32", "f32", "f64", "s32", "s8", "u8", "s4", "u4", "b1"}))
    types.push_back(static_cast<MatrixType>(*type));
  return types;
}

std::vector<bool> take_layouts(Decoder& decoder) {
  std::vector<bool> by_rows;
  while (const auto layout = decoder.take_first({"col", "row"})) by_rows.push_back(layout == 1);
  return by_rows;
}

}  // namespace warpgrade::sim
