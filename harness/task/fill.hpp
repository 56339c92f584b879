// How an input buffer gets its values. The same seed gives the same bytes on every machine.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "system/files.hpp"
#include "task/data_type.hpp"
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
    by_field,  // each field of a struct has a fill of its own
  };

  Shape shape = Shape::constant;
  double low = 0;
  double high = 0;
  std::string text;
  Formula pattern;
  Variables sizes;  // for the pattern; the loader gives each case a copy with its own
  fs::path file;
  std::shared_ptr<const std::string> file_values;
  std::vector<Fill> fields;

  // Whether another seed gives other values.
  bool is_random() const;
  // Whether an element's values depend on its index, so that elements cannot be shuffled.
  bool depends_on_index() const;
  // Changes whenever the values could, for the same seed and sizes.
  std::string identity() const;
};

// From "uniform(-1, 1)". Throws InputError if it is malformed or gives values that `type` cannot hold.
// A pattern may use `size_names`, and a file is found from `folder`.
Fill parse_fill(std::string_view text, const DataType& type, std::vector<std::string> size_names = {},
                const fs::path& folder = {});

// For a struct: `texts` has a fill for each of its fields.
Fill parse_field_fills(const std::vector<std::string>& texts, const DataType& type,
                       const std::vector<std::string>& size_names);

// Throws InputError if the fill cannot give `count` values. Of a long pattern only the ends are tried.
void check_fill(const Fill& fill, const DataType& type, std::size_t count);

// Throws InputError if a pattern gives a value that `type` cannot hold.
void generate(const Fill& fill, const DataType& type, std::uint64_t seed, std::span<std::byte> bytes);

}  // namespace warpgrade
