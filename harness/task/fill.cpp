#include "task/fill.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <random>

#include <fmt/format.h>

#include "os/errors.hpp"
#include "task/formula.hpp"
#include "text/strings.hpp"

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
});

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

// The standard fixes the engine's output but not the distributions', so those are spelled out.
template <typename T>
void generate_as(const Fill& fill, std::uint64_t seed, std::span<std::byte> bytes) {
  std::mt19937_64 engine(seed);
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
  }
}

}  // namespace

Fill parse_fill(std::string_view text, Scalar type) {
  text = trim(text);
  const std::size_t open = text.find('(');
  const ShapeInfo& info = shape_named(trim(text.substr(0, open)));
  std::vector<double> arguments;
  if (open != std::string_view::npos) {
    if (!text.ends_with(')')) {
      throw InputError(fmt::format("'{}' lacks its ')'; inside {{...}}, put quotes around a fill", text));
    }
    for (const std::string& argument : split(trim(text.substr(open + 1, text.size() - open - 2)), ',')) {
      arguments.push_back(Formula(argument, {}).evaluate({}));
    }
  }
  if (arguments.size() != info.arguments) {
    throw InputError(fmt::format("{} takes {}", info.name, count_of(info.arguments, "number")));
  }
  Fill fill{.shape = info.shape, .text = std::string(text)};
  if (!arguments.empty()) {
    fill.low = arguments.front();
    fill.high = arguments.back();
  }
  check_range(fill, type);
  return fill;
}

void generate(const Fill& fill, Scalar type, std::uint64_t seed, std::span<std::byte> bytes) {
  with_type(type, [&]<typename T>(T) { generate_as<T>(fill, seed, bytes); });
}

}  // namespace warpgrade
