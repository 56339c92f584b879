// Reads a spec's buffers and cases.
#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/kit.hpp"
#include "task/load_parts.hpp"
#include "task/program_input.hpp"

namespace warpgrade {
namespace {

std::optional<Fill> read_fill(const SpecValue& value, Scalar type, const SizeTypes& sizes) {
  std::optional<Fill> fill;
  value.convert(
      [&](const std::string& text) { fill = parse_fill(text, type, keys_of(sizes), value.folder()); });
  return fill;
}

Buffer read_buffer(const SpecValue& entry, Scalar type, const SizeTypes& sizes) {
  Buffer buffer{.name = entry.key(), .type = type};
  buffer.size = read_formula(entry.required("size"), keys_of(sizes));
  buffer.memory =
      static_cast<MemoryKind>(entry["memory"].choice({"device", "pinned", "pageable", "managed"}));
  buffer.fill = read_fill(entry["fill"], type, sizes);
  buffer.output = entry["output"].flag();
  buffer.tolerance = read_tolerance(entry, sizes);
  return buffer;
}

void read_entry_buffers(const SpecValue& section, const SizeTypes& sizes, Task& task) {
  std::vector<std::string> pointers;
  for (const Parameter& parameter : task.entry->parameters) {
    if (!parameter.pointer) continue;
    pointers.push_back(parameter.name);
    const SpecValue entry = section[parameter.name];
    if (!entry)
      section.complain(fmt::format("buffers lacks '{}', a pointer parameter of the entry", parameter.name));
    entry.expect_keys({"size", "memory", "fill", "output", "tolerance", "relative_tolerance"});
    task.buffers.push_back(read_buffer(entry, parameter.type, sizes));
  }
  section.expect_keys(pointers);
  if (!task.entry->returns && std::ranges::none_of(task.buffers, &Buffer::output)) {
    section.complain("nothing is judged: the entry returns nothing and no buffer has 'output: true'");
  }
}

// A whole program's buffers are only data to write into its input.
void read_program_buffers(const SpecValue& section, const SizeTypes& sizes, Task& task) {
  const std::vector<std::string> types = {
      "float",          "double", "char",     "unsigned char", "short",
      "unsigned short", "int",    "unsigned", "long long",     "unsigned long long"};
  for (const SpecValue& entry : section.entries()) {
    entry.expect_keys({"type", "size", "fill"});
    entry.required("fill");
    task.buffers.push_back(read_buffer(entry, *scalar_named(types[entry["type"].choice(types)]), sizes));
  }
}

void read_program_input(const SpecValue& holder, const std::vector<std::string>& names, ProgramInput& input) {
  const auto read_template = [&](const SpecValue& value) {
    value.convert([&](const std::string& text) { check_placeholders(text, names); });
    return value.text();
  };
  if (holder["arguments"]) input.arguments.clear();
  if (holder["arguments"] && !holder["arguments"].is_list())
    holder["arguments"].complain("'arguments' must be a list, such as [in.txt, \"{n}\"]");
  for (const SpecValue& argument : holder["arguments"].items())
    input.arguments.push_back(read_template(argument));
  if (holder["stdin"]) input.standard_input = read_template(holder["stdin"]);
  for (const SpecValue& file : holder["files"].entries()) {
    if (file.key().empty() || file.key().starts_with('.') || contains(file.key(), "/")) {
      file.complain(fmt::format("'{}' must be a plain file name", file.key()));
    }
    input.files[file.key()] = read_template(file);
  }
}

void read_case_fills(const SpecValue& section, const SizeTypes& sizes, const Task& task, Case& test_case) {
  std::vector<std::string> names;
  for (const Buffer& buffer : task.buffers) {
    names.push_back(buffer.name);
    std::optional<Fill> fill = read_fill(section[buffer.name], buffer.type, sizes);
    if (!fill && buffer.fill && buffer.fill->shape == Fill::Shape::pattern) fill = buffer.fill;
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
  std::vector<Formula> tolerances = {task.result_tolerance.absolute, task.result_tolerance.relative};
  if (test_case.tolerance) tolerances.push_back(*test_case.tolerance);
  try {
    for (const Buffer& buffer : task.buffers) {
      check_case_buffer(buffer, test_case);
      tolerances.push_back(buffer.tolerance.absolute);
      tolerances.push_back(buffer.tolerance.relative);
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
std::vector<std::string> case_keys(const Task& task) {
  std::vector<std::string> keys = {"hidden", "fallback", "fill", "tolerance"};
  if (task.entry) {
    keys.insert(keys.end(), {"timed", "calls"});
  } else {
    keys.insert(keys.end(), {"arguments", "stdin", "files"});
  }
  if (task.kit) keys.emplace_back("withheld");
  return keys;
}

Case read_case(const SpecValue& entry, const SizeTypes& sizes, const Task& task) {
  std::vector<std::string> keys = case_keys(task);
  for (const auto& size : sizes) keys.push_back(size.first);
  entry.expect_keys(keys);

  Case test_case{.name = entry.key()};
  test_case.hidden = entry["hidden"].flag();
  test_case.timed = entry["timed"].flag();
  test_case.fallback = entry["fallback"].flag();
  if (test_case.timed && test_case.fallback) entry.complain("a case cannot be both timed and a fallback");
  test_case.withheld = task.kit && entry["withheld"].flag();
  if (test_case.withheld) return test_case;
  if (task.kit && !task.kit->expected.contains(test_case.name))
    entry.complain(fmt::format("the kit has no expected result for case '{}'", test_case.name));
  for (const auto& [name, type] : sizes) {
    const SpecValue given = entry.required(name);
    const double value = given.number(1, -0x1p63, 0x1p63);
    if (!can_hold(type, value))
      given.complain(fmt::format("{}: the parameter's type cannot hold {}", name, value));
    test_case.sizes[name] = value;
  }
  test_case.calls = static_cast<unsigned>(entry["calls"].whole_number(1, 1, 10));
  read_case_fills(entry["fill"], sizes, task, test_case);
  if (entry["tolerance"]) test_case.tolerance = read_formula(entry["tolerance"], keys_of(sizes));
  check_case_formulas(entry, task, test_case);
  return test_case;
}

}  // namespace

void read_buffers(const SpecValue& spec, const SizeTypes& sizes, Task& task) {
  if (task.entry) {
    read_entry_buffers(spec["buffers"], sizes, task);
  } else {
    read_program_buffers(spec["buffers"], sizes, task);
  }
}

void read_cases(const SpecValue& spec, const SizeTypes& sizes, Task& task) {
  for (const std::string& key : case_keys(task)) {
    if (!sizes.contains(key)) continue;
    spec[task.entry ? "entry" : "program"].complain(
        fmt::format("the size '{}' has the name of a case's key; rename it", key));
    spec.throw_problems();
  }
  std::vector<std::string> placeholders = keys_of(sizes);
  for (const Buffer& buffer : task.buffers) placeholders.push_back(buffer.name);
  ProgramInput common;
  read_program_input(spec["program"], placeholders, common);

  const SpecValue section = spec.required("cases");
  for (const SpecValue& entry : section.entries()) {
    if (entry.key() == "all") entry.complain("a case cannot be named 'all', which stands for every case");
    Case test_case = read_case(entry, sizes, task);
    test_case.input = common;
    if (!task.entry) read_program_input(entry, placeholders, test_case.input);
    task.cases.push_back(std::move(test_case));
  }
  if (section && task.cases.empty()) section.complain("there must be at least one case");
}

}  // namespace warpgrade
