// How an input buffer gets its values. The same seed gives the same bytes on every machine.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "protocol/scalar.hpp"
#include "system/files.hpp"
#include "task/formula.hpp"

namespace warpgrade {

struct Fill {
  enum class Shape : std::uint8_t {
    uniform,   // reals in [low, high], with every bit of the mantissa in use
    integers,  // whole numbers in [low, high]
    nonzero,   // the same without 0, so that no dropped term can hide
    constant,  // low everywhere
    index,     // 0, 1, 2...
    pattern,   // a formula of the index and the sizes
    file,
  };

  Shape shape = Shape::constant;
  double low = 0;
  double high = 0;
  std::string text;
  Formula pattern;
  Variables sizes;  // for the pattern; the loader gives each case a copy with its own
  fs::path file;
  std::shared_ptr<const std::string> file_values;

  // Whether another seed gives other values.
  bool is_random() const { return shape <= Shape::nonzero && low != high; }
  // Changes whenever the values could, for the same seed and sizes.
  std::string identity() const;
};

// From "uniform(-1, 1)". Throws InputError if it is malformed or gives values that `type` cannot hold.
// A pattern may use `size_names`, and a file is found from `folder`.
Fill parse_fill(std::string_view text, Scalar type, std::vector<std::string> size_names = {},
                const fs::path& folder = {});

// Throws InputError if the fill cannot give `count` values. Of a long pattern only the ends are tried.
void check_fill(const Fill& fill, Scalar type, std::size_t count);

// Throws InputError if a pattern gives a value that `type` cannot hold.
void generate(const Fill& fill, Scalar type, std::uint64_t seed, std::span<std::byte> bytes);

}  // namespace warpgrade
