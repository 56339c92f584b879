#include "simulator/libraries/values.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/isa/small_floats.hpp"
#include "simulator/libraries/numerics/numerics.hpp"

namespace warpgrade::sim {
namespace {

using Part = ElementType::Part;

template <typename T>
T part_at(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

double read_part(const std::byte* bytes, Part part) {
  switch (part) {
    case Part::half: return half_format.value_of(part_at<std::uint16_t>(bytes));
    case Part::bfloat: return bfloat_format.value_of(part_at<std::uint16_t>(bytes));
    case Part::single: return part_at<float>(bytes);
    case Part::int8: return part_at<std::int8_t>(bytes);
    case Part::int32: return part_at<std::int32_t>(bytes);
    case Part::twice:
    case Part::int64: break;  // these are only moved
  }
  return part_at<double>(bytes);
}

void write_part(std::byte* bytes, Part part, double value) {
  const auto put = [&](auto bits) { std::memcpy(bytes, &bits, sizeof bits); };
  constexpr double wrap = 0x1p32;
  switch (part) {
    case Part::half: return put(static_cast<std::uint16_t>(half_format.round(value, Rounding::nearest)));
    case Part::bfloat: return put(static_cast<std::uint16_t>(bfloat_format.round(value, Rounding::nearest)));
    case Part::single: return put(static_cast<float>(value));
    case Part::int8: return put(static_cast<std::uint8_t>(std::llround(std::fmod(value, wrap))));
    case Part::int32: return put(static_cast<std::uint32_t>(std::llround(std::fmod(value, wrap))));
    case Part::twice:
    case Part::int64: return put(value);
  }
}

// An undefined element spoils its row of the product if it is on the left, and its column if on the right.
void spread_taints(const Values& left, const Values& right, std::size_t rows, Values& result) {
  if (!left.taints.any() && !right.taints.any()) return;
  const std::size_t inner = left.size() / rows;
  Taints of_rows;
  Taints of_columns;
  for (std::size_t index = 0; index < left.size(); ++index) of_rows.add(index % rows, left.taints[index]);
  for (std::size_t index = 0; index < right.size(); ++index)
    of_columns.add(index / inner, right.taints[index]);
  for (std::size_t index = 0; index < result.size(); ++index) {
    result.taints.add(index, of_rows[index % rows]);
    result.taints.add(index, of_columns[index / rows]);
  }
}

}  // namespace

unsigned ElementType::part_bytes() const {
  constexpr std::array<unsigned, 7> sizes = {2, 2, 4, 8, 1, 4, 8};
  return sizes[static_cast<std::size_t>(part)];
}

OriginId Taints::first() const {
  const auto found = std::ranges::find_if(origins_, [](OriginId origin) { return origin != none; });
  return found == origins_.end() ? none : *found;
}

void Taints::add(std::size_t index, OriginId origin) {
  if (origin == none) return;
  if (index >= origins_.size()) origins_.resize(index + 1, none);
  if (origins_[index] == none) origins_[index] = origin;
}

void Taints::add_to_first(std::size_t count, OriginId origin) {
  for (std::size_t index = 0; index < count && origin != none; ++index) add(index, origin);
}

Values decode_values(std::span<const std::byte> bytes, ElementType type) {
  const std::size_t step = type.bytes();
  Values values(bytes.size() / step, type.is_complex);
  for (std::size_t index = 0; index < values.size(); ++index) {
    values.real[index] = read_part(&bytes[index * step], type.part);
    if (type.is_complex) values.imaginary[index] = read_part(&bytes[index * step + step / 2], type.part);
  }
  return values;
}

std::vector<std::byte> encode_values(const Values& values, ElementType type) {
  const std::size_t step = type.bytes();
  std::vector<std::byte> bytes(values.size() * step);
  for (std::size_t index = 0; index < values.size(); ++index) {
    write_part(&bytes[index * step], type.part, values.real[index]);
    if (type.is_complex) write_part(&bytes[index * step + step / 2], type.part, values[index].imag());
  }
  return bytes;
}

void scale(Values& values, const Values& factor) {
  for (std::size_t index = 0; index < values.size(); ++index)
    values.set(index, factor.is_complex() ? factor[0] * values[index] : factor.real[0] * values[index]);
  values.taints.add_to_first(values.size(), factor.taints[0]);
}

void add_scaled(Values& sum, const Values& factor, const Values& term) {
  for (std::size_t index = 0; index < sum.size(); ++index) {
    sum.set(index,
            sum[index] + (factor.is_complex() ? factor[0] * term[index] : factor.real[0] * term[index]));
    sum.taints.add(index, term.taints[index]);
  }
  sum.taints.add_to_first(sum.size(), factor.taints[0]);
}

void conjugate(Values& values) {
  for (double& part : values.imaginary) part = -part;
}

Values transposed(const Values& matrix, std::size_t rows) {
  Values result(matrix.size(), matrix.is_complex());
  const std::size_t columns = matrix.size() / rows;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      result.set(row * columns + column, matrix[column * rows + row]);
      result.taints.add(row * columns + column, matrix.taints[column * rows + row]);
    }
  }
  return result;
}

Values product(const Values& left, const Values& right, std::size_t rows, std::size_t columns) {
  Values result(rows * columns, left.is_complex());
  add_matrix_product(result.real, 1, left.real, right.real, rows);
  if (result.is_complex()) {
    add_matrix_product(result.real, -1, left.imaginary, right.imaginary, rows);
    add_matrix_product(result.imaginary, 1, left.real, right.imaginary, rows);
    add_matrix_product(result.imaginary, 1, left.imaginary, right.real, rows);
  }
  spread_taints(left, right, rows, result);
  return result;
}

}  // namespace warpgrade::sim
