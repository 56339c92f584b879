// Reads a spec's buffers and cases.
#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/field_map.hpp"
#include "task/kit.hpp"
#include "task/load_parts.hpp"

namespace warpgrade {
namespace {

std::optional<Fill> read_fill(const SpecValue& value, const DataType& type, const SizeTypes& sizes) {
  std::optional<Fill> fill;
  if (!value.is_mapping() || type.fields.front().path.empty()) {
    value.convert(
        [&](const std::string& text) { fill = parse_fill(text, type, keys_of(sizes), value.folder()); });
    return fill;
  }
  std::vector<std::string> texts;
  for (const SpecValue& own : values_by_field(value, type)) texts.push_back(own.text("constant(0)"));
  try {
    fill = parse_field_fills(texts, type, keys_of(sizes));
  } catch (const InputError& error) {
    value.complain(fmt::format("{}: {}", value.key(), error.what()));
  }
  return fill;
}

// A number, or the name of one of an enum's values.
double read_size(const SpecValue& given, const std::string& name, const Field& field) {
  const std::string text = given.text("1");
  if (const std::string word = text.substr(text.rfind(':') + 1);
      is_identifier(word) && !field.enumerators.empty()) {
    if (field.enumerators.contains(word)) return field.enumerators.at(word);
    given.complain(
        fmt::format("{}: unknown value '{}'{}", name, word, suggest(word, keys_of(field.enumerators))));
    return 0;
  }
  const double value = given.number(1, -0x1p63, 0x1p63);
  if (!field.can_hold(value))
    given.complain(fmt::format("{}: the parameter's type cannot hold {}", name, value));
  return value;
}

std::string parameter_of(const std::string& size_name) {
  return size_name.substr(0, size_name.find_first_of(".["));
}

// A struct's fields are given as "p.x: 1", or under its name: as a map, as a list in order, or as one for
// all.
void read_struct_sizes(const SpecValue& given, const SizeTypes& sizes,
                       std::map<std::string, SpecValue>& values) {
  DataType type;
  type.name = given.key();
  type.fields.clear();
  for (const auto& [name, field] : sizes) {
    if (parameter_of(name) == given.key()) type.fields.push_back(field);
  }
  std::ranges::sort(type.fields, {}, &Field::offset);
  const std::vector<SpecValue> found = given.is_list() ? given.items() : values_by_field(given, type);
  if (found.size() != type.fields.size()) {
    given.complain(fmt::format("{} has {}", given.key(), count_of(type.fields.size(), "field")));
    return;
  }
  for (std::size_t field = 0; field < found.size(); ++field) {
    if (found[field]) values.emplace(given.key() + type.fields[field].path, found[field]);
  }
}

Variables read_sizes(const SpecValue& entry, const SizeTypes& sizes) {
  std::map<std::string, SpecValue> in_structs;
  for (const SpecValue& given : entry.entries()) {
    const auto is_its_field = [&](const auto& size) {
      return size.first != given.key() && parameter_of(size.first) == given.key();
    };
    if (std::ranges::any_of(sizes, is_its_field)) read_struct_sizes(given, sizes, in_structs);
  }
  Variables values;
  for (const auto& [name, field] : sizes)
    values[name] = read_size(
        !entry[name] && in_structs.contains(name) ? in_structs.at(name) : entry.required(name), name, field);
  return values;
}

void read_case_fills(const SpecValue& section, const SizeTypes& sizes, const Task& task, Case& test_case) {
  std::vector<std::string> names;
  for (const Buffer& buffer : task.buffers) {
    names.push_back(buffer.name);
    std::optional<Fill> fill = read_fill(section[buffer.name], buffer.type, sizes);
    if (!fill && buffer.fill &&
        (buffer.fill->shape == Fill::Shape::pattern || buffer.fill->shape == Fill::Shape::by_field))
      fill = buffer.fill;
    if (!fill) continue;
    fill->sizes = test_case.sizes;
    test_case.fills[buffer.name] = std::move(*fill);
  }
  section.expect_keys(names);
}

void check_case_buffer(const Buffer& buffer, const Case& test_case) {
  const std::size_t count = element_count(buffer, test_case);
  try {
    if (const Fill* fill = fill_of(buffer, test_case)) check_fill(*fill, buffer.type, count);
  } catch (const InputError& error) {
    throw InputError(fmt::format("in case '{}', buffer '{}': {}", test_case.name, buffer.name, error.what()));
  }
}

// Evaluates what depends on the case's sizes, so that no mistake waits until grading.
void check_case_formulas(const SpecValue& entry, const Task& task, const Case& test_case) {
  std::vector<Formula> tolerances;
  const auto add = [&](const Tolerance& tolerance) {
    tolerances.insert(tolerances.end(), {tolerance.absolute, tolerance.relative});
    for (const Tolerance& own : tolerance.by_field)
      tolerances.insert(tolerances.end(), {own.absolute, own.relative});
  };
  add(task.result_tolerance);
  if (test_case.tolerance) tolerances.push_back(*test_case.tolerance);
  try {
    for (const Buffer& buffer : task.buffers) {
      check_case_buffer(buffer, test_case);
      add(buffer.tolerance);
    }
    for (const Formula& tolerance : tolerances) {
      const double value = tolerance.evaluate(test_case.sizes);
      if (value < 0 || !can_hold(Scalar::f64, value)) {
        throw InputError(
            fmt::format("in case '{}', the tolerance '{}' is {}", test_case.name, tolerance.text(), value));
      }
    }
  } catch (const InputError& error) {
    entry.complain(error.what());
  }
}

// Those that stand beside the sizes.
std::vector<std::string> case_keys(const CaseReader& reader, const Task& task) {
  std::vector<std::string> keys = {"hidden", "fallback", "fill", "tolerance"};
  keys.insert(keys.end(), reader.keys.begin(), reader.keys.end());
  if (task.kit) keys.emplace_back("withheld");
  return keys;
}

Case read_case(const SpecValue& entry, const SizeTypes& sizes, std::vector<std::string> keys,
               const Task& task) {
  for (const auto& size : sizes) {
    keys.push_back(size.first);
    if (std::ranges::count(keys, parameter_of(size.first)) == 0) keys.push_back(parameter_of(size.first));
  }
  entry.expect_keys(keys);

  Case test_case{.name = entry.key()};
  test_case.hidden = entry["hidden"].flag();
  test_case.timed = entry["timed"].flag();
  test_case.fallback = entry["fallback"].flag();
  if (test_case.timed && test_case.fallback) entry.complain("a case cannot be both timed and a fallback");
  test_case.withheld = task.kit && entry["withheld"].flag();
  if (test_case.withheld) return test_case;
  if (task.kit && !test_case.timed && !task.kit->expected.contains(test_case.name))
    entry.complain(fmt::format("the kit has no expected result for case '{}'", test_case.name));
  test_case.sizes = read_sizes(entry, sizes);
  test_case.calls = static_cast<unsigned>(entry["calls"].whole_number(1, 1, 10));
  read_case_fills(entry["fill"], sizes, task, test_case);
  if (entry["tolerance"]) test_case.tolerance = read_formula(entry["tolerance"], keys_of(sizes));
  check_case_formulas(entry, task, test_case);
  return test_case;
}

}  // namespace

Buffer read_buffer_contents(const SpecValue& entry, const DataType& type, const SizeTypes& sizes) {
  Buffer buffer{.name = entry.key(), .type = type};
  buffer.memory =
      static_cast<MemoryKind>(entry["memory"].choice({"device", "pinned", "pageable", "managed"}));
  buffer.fill = read_fill(entry["fill"], type, sizes);
  buffer.output = entry["output"].flag();
  buffer.tolerance = read_tolerance(entry, sizes, type);
  return buffer;
}

Buffer read_buffer(const SpecValue& entry, const DataType& type, const SizeTypes& sizes) {
  Buffer buffer = read_buffer_contents(entry, type, sizes);
  buffer.size = read_formula(entry.required("size"), keys_of(sizes));
  return buffer;
}

void read_cases(const SpecValue& spec, const SizeTypes& sizes, const CaseReader& reader, Task& task) {
  const std::vector<std::string> keys = case_keys(reader, task);
  for (const std::string& key : keys) {
    if (!sizes.contains(key)) continue;
    reader.sizes_source.complain(fmt::format("the size '{}' has the name of a case's key; rename it", key));
    spec.throw_problems();
  }
  const SpecValue section = spec.required("cases");
  for (const SpecValue& entry : section.entries()) {
    if (entry.key() == "all") entry.complain("a case cannot be named 'all', which stands for every case");
    task.cases.push_back(read_case(entry, sizes, keys, task));
    if (reader.finish) reader.finish(entry, task.cases.back());
  }
  if (section && task.cases.empty()) section.complain("there must be at least one case");
}

}  // namespace warpgrade
