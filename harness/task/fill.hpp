// How an input buffer gets its values. The same seed gives the same bytes on every machine.
#pragma once

#include <span>
#include <string>

#include "wire/scalar.hpp"

namespace warpgrade {

struct Fill {
  enum class Shape : std::uint8_t {
    uniform,   // reals in [low, high], with every bit of the mantissa in use
    integers,  // whole numbers in [low, high]
    nonzero,   // the same without 0, so that no dropped term can hide
    constant,  // low everywhere
    index,     // 0, 1, 2...
  };

  Shape shape = Shape::constant;
  double low = 0;
  double high = 0;
  std::string text;
};

// From "uniform(-1, 1)". Throws InputError if it is malformed or gives values that `type` cannot hold.
Fill parse_fill(std::string_view text, Scalar type);

void generate(const Fill& fill, Scalar type, std::uint64_t seed, std::span<std::byte> bytes);

}  // namespace warpgrade
