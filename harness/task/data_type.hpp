// The type of a parameter or of a buffer's elements, flattened into the numbers that it holds.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "protocol/scalar.hpp"

namespace warpgrade {

struct DataType;

// The 16-bit floating-point types are stored as a Scalar::u16.
enum class NumberFormat : std::uint8_t { native, half, bfloat16 };

// One number, or one pointer, within a type.
struct Field {
  Scalar scalar = Scalar::f32;
  std::string path;  // as C++ writes it after a value: ".vel.y", ".weights[2]"; empty for a lone number
  std::size_t offset = 0;
  NumberFormat format = NumberFormat::native;
  std::map<std::string, double> enumerators;  // if it is an enum
  std::shared_ptr<const DataType> pointee;    // if it is a pointer

  bool is_floating() const { return format != NumberFormat::native || warpgrade::is_floating(scalar); }
  bool can_hold(double value) const;
  // The value's bytes, in the low end of a word.
  std::uint64_t bits_of(double value) const;
  // These take the address of the whole element.
  double read(const void* element) const;
  void write(void* element, double value) const;
};

struct DataType {
  // Implicit, since a scalar is the commonest type.
  DataType(Scalar scalar = Scalar::f32);  // NOLINT(google-explicit-constructor)

  std::string name;  // without typedefs: "uchar4", "geo::Particle"; empty for a scalar
  std::size_t bytes = 0;
  std::size_t alignment = 0;
  std::vector<Field> fields;  // by rising offset; padding belongs to none

  // Whether it is one integer, float or double and nothing else.
  bool is_scalar() const;
  // Changes whenever the layout does.
  std::string identity() const;
};

inline std::size_t size_of(const DataType& type) {
  return type.bytes;
}

}  // namespace warpgrade
