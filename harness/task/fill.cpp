#include "task/fill.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"
#include "task/data_file.hpp"
#include "task/entry_shape.hpp"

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

const ShapeInfo& shape_named(std::string_view name) {
  std::vector<std::string> names;
  for (const ShapeInfo& info : shapes) {
    if (info.name == name) return info;
    names.emplace_back(info.name);
  }
  throw InputError(fmt::format("unknown fill '{}'{}", name, suggest(name, names)));
}

void check_range(const Fill& fill, const Field& field) {
  if (fill.shape == Fill::Shape::uniform && !field.is_floating()) {
    throw InputError("uniform() gives fractions; use integers() for a buffer of integers");
  }
  const bool whole = fill.shape == Fill::Shape::integers || fill.shape == Fill::Shape::nonzero;
  for (const double bound : {fill.low, fill.high}) {
    if (!field.can_hold(bound) || (whole && !can_hold(Scalar::i64, bound))) {
      throw InputError(
          fmt::format("{} in '{}' does not suit this fill and the buffer's type", bound, fill.text));
    }
  }
  if (fill.low > fill.high || (fill.shape == Fill::Shape::nonzero && fill.low == 0 && fill.high == 0)) {
    throw InputError(fmt::format("the range of '{}' is empty", fill.text));
  }
}

// Reads the text alone: the values are not yet checked against a type, and no file is opened.
Fill parse_text(std::string_view text, std::vector<std::string> size_names) {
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
    if (std::ranges::count(size_names, element_index_name) > 0)
      throw InputError("in a pattern 'i' is the index, so the size of that name needs another");
    size_names.emplace_back(element_index_name);
    fill.pattern = Formula(inside, size_names);
    return fill;
  }
  if (fill.shape == Fill::Shape::file) {
    if (inside.empty()) throw InputError("file takes a path, as in file(values.txt)");
    fill.file = inside;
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
  return fill;
}

// One uniform() for a whole struct gives an integer among its floats the whole numbers that it can hold.
void narrow_to_whole_numbers(Fill& fill, const Field& field) {
  double least = 0;
  double most = 0;
  with_type(field.scalar, [&]<typename T>(T) {
    least = std::max(-0x1p62, static_cast<double>(std::numeric_limits<T>::lowest()));
    most = std::min(0x1p62, static_cast<double>(std::numeric_limits<T>::max()));
  });
  if (!field.enumerators.empty()) {
    const auto value = [](const auto& enumerator) { return enumerator.second; };
    least = std::ranges::min_element(field.enumerators, {}, value)->second;
    most = std::ranges::max_element(field.enumerators, {}, value)->second;
  }
  fill.shape = Fill::Shape::integers;
  fill.low = std::clamp(std::ceil(fill.low), least, most);
  fill.high = std::clamp(std::floor(fill.high), fill.low, most);
}

template <typename Action>
void naming_field(const Field& field, Action action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError(field.path.empty() ? error.what()
                                        : fmt::format("field {}: {}", field.path, error.what()));
  }
}

// A text file lists each element's fields in order. A binary one holds the elements as they lie in memory.
std::string read_elements(const fs::path& file, const DataType& type) {
  if (type.is_scalar()) return read_data_file(file, type.fields.front().scalar);
  const std::string ending = lower_case(file.extension().string());
  const bool is_binary = ending == ".bin" || ending == ".raw";
  std::string content = read_data_file(file, is_binary ? Scalar::u8 : Scalar::f64);
  const std::size_t stride = is_binary ? type.bytes : type.fields.size() * sizeof(double);
  if (content.size() % stride != 0) {
    throw InputError(
        fmt::format("{} ends within an element, each of which takes {}", file.string(),
                    is_binary ? count_of(stride, "byte") : count_of(type.fields.size(), "number")));
  }
  if (is_binary) return content;
  std::string elements(content.size() / stride * type.bytes, '\0');
  for (std::size_t index = 0; index < content.size() / sizeof(double); ++index) {
    const Field& field = type.fields[index % type.fields.size()];
    const double value = Field{Scalar::f64}.read(&content[index * sizeof(double)]);
    if (!field.can_hold(value))
      throw InputError(
          fmt::format("{}: number {} is {}, which its field cannot hold", file.string(), index + 1, value));
    field.write(&elements[index / type.fields.size() * type.bytes], value);
  }
  return elements;
}

}  // namespace

std::string Fill::identity() const {
  return file_values ? Digest("data file 1").add("values", *file_values).hex() : text;
}

bool Fill::is_random() const {
  return (shape <= Shape::nonzero && low != high) || std::ranges::any_of(fields, &Fill::is_random);
}

bool Fill::depends_on_index() const {
  return shape == Shape::by_field ? std::ranges::any_of(fields, &Fill::depends_on_index)
                                  : shape > Shape::constant;
}

Fill parse_fill(std::string_view text, const DataType& type, std::vector<std::string> size_names,
                const fs::path& folder) {
  Fill fill = parse_text(text, std::move(size_names));
  if (fill.shape == Fill::Shape::file) {
    fill.file = (folder / fill.file).lexically_normal();
    fill.file_values = std::make_shared<const std::string>(read_elements(fill.file, type));
    return fill;
  }
  const bool is_mixed =
      fill.shape == Fill::Shape::uniform && std::ranges::any_of(type.fields, &Field::is_floating);
  Fill whole{.shape = Fill::Shape::by_field, .text = fill.text};
  for (const Field& field : type.fields) {
    Fill& own = whole.fields.emplace_back(fill);
    if (is_mixed && !field.is_floating()) narrow_to_whole_numbers(own, field);
    naming_field(field, [&] { check_range(own, field); });
  }
  return type.is_scalar() ? fill : whole;
}

Fill parse_field_fills(const std::vector<std::string>& texts, const DataType& type,
                       const std::vector<std::string>& size_names) {
  Fill whole{.shape = Fill::Shape::by_field};
  // The text is a YAML map, which a kit's spec can hold.
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const Field& field = type.fields[index];
    naming_field(field, [&] {
      const Fill& own = whole.fields.emplace_back(parse_text(texts[index], size_names));
      if (own.shape == Fill::Shape::file) throw InputError("file() fills whole elements, not one field");
      check_range(own, field);
      parts.push_back(
          fmt::format(R"("{}": "{}")", field.path.substr(field.path.starts_with('.') ? 1 : 0), own.text));
    });
  }
  whole.text = fmt::format("{{{}}}", fmt::join(parts, ", "));
  return whole;
}

}  // namespace warpgrade
