// Numbers as the simulated libraries compute with them: doubles, whatever their type in memory, so that each
// routine is written once and rounds once.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "simulator/memory/validity.hpp"

namespace warpgrade::sim {

using Complex = std::complex<double>;

// The type of a vector's or a matrix's elements.
struct ElementType {
  enum class Part : std::uint8_t { half, bfloat, single, twice, int8, int32, int64 };

  Part part = Part::single;
  bool is_complex = false;

  unsigned part_bytes() const;
  unsigned bytes() const { return part_bytes() * (is_complex ? 2 : 1); }
  ElementType real() const { return {part}; }
  bool operator==(const ElementType&) const = default;
};

// For each element, where it came from if it is undefined. It takes no room while all are defined.
class Taints {
 public:
  static constexpr OriginId none = ~OriginId{0};

  bool any() const { return !origins_.empty(); }
  OriginId operator[](std::size_t index) const { return index < origins_.size() ? origins_[index] : none; }
  OriginId first() const;
  // An element keeps the origin that it has.
  void add(std::size_t index, OriginId origin);
  void add_to_first(std::size_t count, OriginId origin);

 private:
  std::vector<OriginId> origins_;
};

// A matrix's values lie column after column, without gaps.
struct Values {
  Values() = default;
  Values(std::size_t count, bool is_complex) : real(count), imaginary(is_complex ? count : 0) {}

  std::vector<double> real;
  std::vector<double> imaginary;  // empty for real numbers
  Taints taints;

  std::size_t size() const { return real.size(); }
  bool is_complex() const { return !imaginary.empty(); }
  Complex operator[](std::size_t index) const { return {real[index], is_complex() ? imaginary[index] : 0}; }
  void set(std::size_t index, Complex value) {
    real[index] = value.real();
    if (is_complex()) imaginary[index] = value.imag();
  }
  // For a coefficient. An undefined one is never taken for zero.
  bool is_zero() const { return (*this)[0] == 0.0 && !taints.any(); }
};

Values decode_values(std::span<const std::byte> bytes, ElementType type);
std::vector<std::byte> encode_values(const Values& values, ElementType type);

// `factor` has one value.
void scale(Values& values, const Values& factor);
void add_scaled(Values& sum, const Values& factor, const Values& term);
void conjugate(Values& values);
Values transposed(const Values& matrix, std::size_t rows);
// `left` has `rows` rows, and `right` has `columns` columns.
Values product(const Values& left, const Values& right, std::size_t rows, std::size_t columns);

}  // namespace warpgrade::sim
