// Gives a buffer the values that its fill describes.
#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <boost/random/mersenne_twister.hpp>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/entry_shape.hpp"
#include "task/fill.hpp"

namespace warpgrade {
namespace {

template <typename T, typename Next>
void write_each(std::span<std::byte> bytes, Next next) {
  for (std::size_t index = 0; index < bytes.size() / sizeof(T); ++index) {
    const auto value = static_cast<T>(next(index));
    std::memcpy(&bytes[index * sizeof(T)], &value, sizeof value);
  }
}

// Calls `take` with each index in [first, end) and the pattern's value there.
template <typename Take>
void follow_pattern(const Fill& fill, const Field& field, std::size_t first, std::size_t end, Take take) {
  fill.pattern.tabulate(fill.sizes, element_index_name, first, end, [&](std::size_t index, double value) {
    if (!field.can_hold(value)) {
      throw InputError(fmt::format("'{}' gives {} for i = {}, which {} cannot hold", fill.text, value, index,
                                   field.path.empty() ? "the buffer's type" : "the field " + field.path));
    }
    take(index, value);
  });
}

// The standard fixes the engine's output but not the distributions', so those are spelled out.
template <typename T>
void generate_as(const Fill& fill, const Field& field, std::uint64_t seed, std::span<std::byte> bytes) {
  // It gives the same numbers as the standard library's, in less time.
  boost::random::mt19937_64 engine(seed);
  const auto fraction = [&] {
    return static_cast<double>(static_cast<std::int64_t>(engine() >> 11)) * 0x1p-53;
  };
  const bool skips_zero = fill.shape == Fill::Shape::nonzero && fill.low <= 0 && fill.high >= 0;
  const double choices = fill.high - fill.low + (skips_zero ? 0 : 1);
  switch (fill.shape) {
    case Fill::Shape::uniform:
      return write_each<T>(bytes,
                           [&](std::size_t) { return fill.low + (fill.high - fill.low) * fraction(); });
    case Fill::Shape::integers:
    case Fill::Shape::nonzero:
      return write_each<T>(bytes, [&](std::size_t) {
        const auto value =
            static_cast<std::int64_t>(fill.low) + static_cast<std::uint64_t>(choices * fraction());
        return static_cast<std::int64_t>(value) +
               static_cast<int>(skips_zero && static_cast<std::int64_t>(value) >= 0);
      });
    case Fill::Shape::constant: return write_each<T>(bytes, [&](std::size_t) { return fill.low; });
    case Fill::Shape::index: return write_each<T>(bytes, [](std::size_t index) { return index; });
    case Fill::Shape::pattern:
      return follow_pattern(fill, field, 0, bytes.size() / sizeof(T), [&](std::size_t index, double value) {
        const auto typed = static_cast<T>(value);
        std::memcpy(&bytes[index * sizeof(T)], &typed, sizeof typed);
      });
    case Fill::Shape::by_field: return;
    case Fill::Shape::file: fill.file_values->copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
  }
}

Fill with_sizes(Fill fill, const Variables& sizes) {
  fill.sizes = sizes;
  return fill;
}

// Draws the field's values side by side, and then spreads them over the elements.
void generate_field(const Fill& fill, const Field& field, std::size_t stride, std::uint64_t seed,
                    std::span<std::byte> bytes) {
  const bool is_native = field.format == NumberFormat::native;
  with_type(is_native ? field.scalar : Scalar::f64, [&]<typename T>(T) {
    std::vector<T> values(bytes.size() / stride);
    generate_as<T>(fill, field, seed, std::as_writable_bytes(std::span(values)));
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (is_native) {
        std::memcpy(&bytes[index * stride + field.offset], &values[index], sizeof(T));
      } else {
        field.write(&bytes[index * stride], static_cast<double>(values[index]));
      }
    }
  });
}

}  // namespace

void check_fill(const Fill& fill, const DataType& type, std::size_t count) {
  if (fill.file_values && fill.file_values->size() != count * type.bytes) {
    throw InputError(fmt::format("{} holds {}, and {} are needed", fill.file.string(),
                                 count_of(fill.file_values->size() / type.bytes, "value"), count));
  }
  const std::size_t tried = std::min<std::size_t>(count, 4096);
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    const Fill& own = fill.fields.empty() ? fill : fill.fields[index];
    if (own.shape != Fill::Shape::pattern) continue;
    for (const std::size_t first : {std::size_t{0}, count - tried})
      follow_pattern(with_sizes(own, fill.sizes), type.fields[index], first, first + tried,
                     [](std::size_t, double) {});
  }
}

void generate(const Fill& fill, const DataType& type, std::uint64_t seed, std::span<std::byte> bytes) {
  if (fill.shape != Fill::Shape::by_field) {
    const Field& field = type.fields.front();
    return with_type(field.scalar, [&]<typename T>(T) { generate_as<T>(fill, field, seed, bytes); });
  }
  // Neighbouring seeds are used for neighbouring parts of a buffer, so those of the fields lie far apart.
  constexpr std::uint64_t seed_step = 0x9E3779B97F4A7C15;
  std::ranges::fill(bytes, std::byte{0});
  for (std::size_t index = 0; index < type.fields.size(); ++index)
    generate_field(with_sizes(fill.fields[index], fill.sizes), type.fields[index], type.bytes,
                   seed + index * seed_step, bytes);
}

}  // namespace warpgrade
