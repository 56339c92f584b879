#include "task/fill.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <boost/random/mersenne_twister.hpp>

#include "system/errors.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"
#include "task/data_file.hpp"

namespace warpgrade {
namespace {

struct ShapeInfo {
  std::string_view name;
  Fill::Shape shape;
  std::size_t arguments;
};

constexpr auto shapes = std::to_array<ShapeInfo>({
    {"uniform", Fill::Shape::uniform, 2},
    {"integers", Fill::Shape::integers, 2},
    {"nonzero", Fill::Shape::nonzero, 2},
    {"constant", Fill::Shape::constant, 1},
    {"index", Fill::Shape::index, 0},
    {"pattern", Fill::Shape::pattern, 1},
    {"file", Fill::Shape::file, 1},
});

constexpr const char* index_name = "i";

const ShapeInfo& shape_named(std::string_view name) {
  std::vector<std::string> names;
  for (const ShapeInfo& info : shapes) {
    if (info.name == name) return info;
    names.emplace_back(info.name);
  }
  throw InputError(fmt::format("unknown fill '{}'{}", name, suggest(name, names)));
}

void check_range(const Fill& fill, Scalar type) {
  if (fill.shape == Fill::Shape::uniform && !is_floating(type)) {
    throw InputError("uniform() gives fractions; use integers() for a buffer of integers");
  }
  const bool whole = fill.shape == Fill::Shape::integers || fill.shape == Fill::Shape::nonzero;
  for (const double bound : {fill.low, fill.high}) {
    if (!can_hold(type, bound) || (whole && !can_hold(Scalar::i64, bound))) {
      throw InputError(
          fmt::format("{} in '{}' does not suit this fill and the buffer's type", bound, fill.text));
    }
  }
  if (fill.low > fill.high || (fill.shape == Fill::Shape::nonzero && fill.low == 0 && fill.high == 0)) {
    throw InputError(fmt::format("the range of '{}' is empty", fill.text));
  }
}

template <typename T, typename Next>
void write_each(std::span<std::byte> bytes, Next next) {
  for (std::size_t index = 0; index < bytes.size() / sizeof(T); ++index) {
    const auto value = static_cast<T>(next(index));
    std::memcpy(&bytes[index * sizeof(T)], &value, sizeof value);
  }
}

// Calls `take` with each index in [first, end) and the pattern's value there.
template <typename Take>
void follow_pattern(const Fill& fill, Scalar type, std::size_t first, std::size_t end, Take take) {
  fill.pattern.tabulate(fill.sizes, index_name, first, end, [&](std::size_t index, double value) {
    if (!can_hold(type, value)) {
      throw InputError(fmt::format("'{}' gives {} for i = {}, which the buffer's type cannot hold", fill.text,
                                   value, index));
    }
    take(index, value);
  });
}

// The standard fixes the engine's output but not the distributions', so those are spelled out.
template <typename T>
void generate_as(const Fill& fill, Scalar type, std::uint64_t seed, std::span<std::byte> bytes) {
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
      return follow_pattern(fill, type, 0, bytes.size() / sizeof(T), [&](std::size_t index, double value) {
        const auto typed = static_cast<T>(value);
        std::memcpy(&bytes[index * sizeof(T)], &typed, sizeof typed);
      });
    case Fill::Shape::by_field: return;
    case Fill::Shape::file: fill.file_values->copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
  }
}

}  // namespace

std::string Fill::identity() const {
  return file_values ? Digest("data file 1").add("values", *file_values).hex() : text;
}

bool Fill::is_random() const {
  return shape <= Shape::nonzero && low != high;
}

Fill parse_fill(std::string_view text, const DataType& element, std::vector<std::string> size_names,
                const fs::path& folder) {
  const Scalar type = element.fields.front().scalar;
  text = trim(text);
  const std::size_t open = text.find('(');
  const ShapeInfo& info = shape_named(trim(text.substr(0, open)));
  if (open != std::string_view::npos && !text.ends_with(')'))
    throw InputError(fmt::format("'{}' lacks its ')'; inside {{...}}, put quotes around a fill", text));
  const std::string inside(
      open == std::string_view::npos ? "" : trim(text.substr(open + 1, text.size() - open - 2)));
  Fill fill{.shape = info.shape, .text = std::string(text)};
  if (fill.shape == Fill::Shape::pattern) {
    if (inside.empty()) throw InputError("pattern takes a formula of the index i, as in pattern(mod(i, 7))");
    if (std::ranges::count(size_names, index_name) > 0)
      throw InputError("in a pattern 'i' is the index, so the size of that name needs another");
    size_names.emplace_back(index_name);
    fill.pattern = Formula(inside, size_names);
    return fill;
  }
  if (fill.shape == Fill::Shape::file) {
    if (inside.empty()) throw InputError("file takes a path, as in file(values.txt)");
    fill.file = (folder / inside).lexically_normal();
    fill.file_values = std::make_shared<const std::string>(read_data_file(fill.file, type));
    return fill;
  }
  std::vector<double> arguments;
  for (const std::string& argument : split(inside, ','))
    arguments.push_back(Formula(argument, {}).evaluate({}));
  if (arguments.size() != info.arguments) {
    throw InputError(fmt::format("{} takes {}", info.name, count_of(info.arguments, "number")));
  }
  if (!arguments.empty()) {
    fill.low = arguments.front();
    fill.high = arguments.back();
  }
  check_range(fill, type);
  return fill;
}

void check_fill(const Fill& fill, const DataType& element, std::size_t count) {
  const Scalar type = element.fields.front().scalar;
  if (fill.file_values && fill.file_values->size() != count * size_of(type)) {
    throw InputError(fmt::format("{} holds {}, and {} are needed", fill.file.string(),
                                 count_of(fill.file_values->size() / size_of(type), "value"), count));
  }
  if (fill.shape != Fill::Shape::pattern) return;
  const std::size_t tried = std::min<std::size_t>(count, 4096);
  for (const std::size_t first : {std::size_t{0}, count - tried})
    follow_pattern(fill, type, first, first + tried, [](std::size_t, double) {});
}

void generate(const Fill& fill, const DataType& element, std::uint64_t seed, std::span<std::byte> bytes) {
  const Scalar type = element.fields.front().scalar;
  with_type(type, [&]<typename T>(T) { generate_as<T>(fill, type, seed, bytes); });
}

}  // namespace warpgrade
