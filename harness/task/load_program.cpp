// Reads the parts of a spec that describe a whole program.
#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/case_data.hpp"
#include "task/course_files.hpp"
#include "task/load_parts.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

// Braces around anything but a name are plain text.
void check_placeholders(const std::string& text, const std::vector<std::string>& names) {
  for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open + 1)) {
    const std::size_t close = text.find('}', open);
    if (close == std::string::npos) return;
    const std::string name = text.substr(open + 1, close - open - 1);
    if (is_identifier(name) && std::ranges::count(names, name) == 0) {
      throw InputError(fmt::format("'{}' in braces is no size and no buffer{}", name, suggest(name, names)));
    }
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

// Within the folder in which the program runs.
std::string read_relative_name(const SpecValue& value, const std::string& text) {
  const fs::path name = fs::path(text).lexically_normal();
  if (!name.has_filename() || name.is_absolute() || name.string().starts_with('.'))
    value.complain(
        fmt::format("'{}' must be a plain file name, or one in a folder such as data/in.txt", text));
  return name;
}

// A file under the given name, or all of a folder below it.
void read_data(const SpecValue& value, const std::string& written, const fs::path& name, Sources& data) {
  value.convert([&](const std::string& /*text*/) {
    const fs::path path = value.folder() / written;
    if (!fs::is_directory(path)) {
      if (name.empty()) throw InputError(fmt::format("there is no folder {}", path.string()));
      data[name] = read_file(path);
      return;
    }
    for (auto& [file, content] : read_file_tree(path)) data[name / file] = std::move(content);
  });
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
  if (const SpecValue given = holder["stdin"]) {
    const std::optional<std::string> path = path_in_file_call(given.text());
    input.standard_input = path ? "" : read_template(given);
    input.input_data.reset();
    if (path)
      given.convert(
          [&](const std::string& /*text*/) { input.input_data = read_file(given.folder() / *path); });
  }
  for (const SpecValue& file : holder["files"].entries()) {
    const std::string name = read_relative_name(file, file.key());
    input.files.erase(name);
    input.data.erase(name);
    if (const auto path = path_in_file_call(file.text())) {
      read_data(file, *path, name, input.data);
    } else {
      input.files[name] = read_template(file);
    }
  }
}

void read_case_data(const SpecValue& folder, ProgramInput& input) {
  Sources own;
  read_data(folder, folder.text(), "", own);
  for (auto& [name, content] : own) {
    input.files.erase(name);
    input.data[name] = std::move(content);
  }
}

// Returns the words that follow the program's name, which come before each case's arguments.
std::vector<std::string> read_build(const SpecValue& program, ProgramShape& shape) {
  std::vector<std::string> steps;
  for (const SpecValue& step : program["build"].items()) steps.push_back(step.text());
  shape.build = trim(fmt::format("{}", fmt::join(steps, " && ")));
  std::vector<std::string> words = split(program["command"].text(), ' ');
  std::erase(words, "");
  if (words.empty()) return {};
  shape.command = read_relative_name(program["command"], words.front());
  if (program["command"].text().find_first_of("<>|;&\"'") != std::string::npos)
    program["command"].complain("'command' is not run by a shell; use 'arguments', 'stdin' and 'outputs'");
  return {words.begin() + 1, words.end()};
}

void read_comparison(const SpecValue& program, const Task& task, ProgramShape& shape) {
  shape.comparison = static_cast<CompareAs>(program["compare"].choice({"numbers", "text", "bytes"}));
  for (const SpecValue& name : program["outputs"].items())
    shape.outputs.push_back(read_relative_name(name, name.text()));
  for (const SpecValue& item : program["ignore"].items()) {
    if (!item.is_mapping()) {
      item.convert([&](const std::string& text) { shape.ignored.emplace_back(text); });
      continue;
    }
    item.expect_keys({"line"});
    shape.ignored_positions.push_back(static_cast<int>(item.required("line").whole_number(1, -1e9, 1e9)));
    if (shape.ignored_positions.back() == 0) item.complain("lines count from 1, or from -1 for the last");
  }
  program["expect"].convert([&](const std::string& text) { shape.expected_line.emplace(text); });
  if (shape.expected_line && !task.checker_name.empty())
    program["expect"].complain(
        "a task has either 'expect' or a 'checker', which can look for the line itself");
}

SizeTypes read_program_sizes(const SpecValue& list) {
  SizeTypes sizes;
  for (const SpecValue& name : list.items()) {
    if (!is_identifier(name.text()))
      name.complain(fmt::format("'{}' cannot be the name of a size", name.text()));
    sizes[name.text()] = {Scalar::f64};
  }
  return sizes;
}

}  // namespace

SizeTypes read_program_shape(const SpecValue& spec, Task& task) {
  const SpecValue program = spec["program"];
  program.expect_keys({"sizes", "build", "command", "arguments", "stdin", "files", "outputs", "compare",
                       "ignore", "expect", "tolerance", "relative_tolerance"});
  if (spec["returns"]) spec["returns"].complain("'returns' is given, but the entry returns nothing");
  SizeTypes sizes = read_program_sizes(program["sizes"]);
  ProgramShape shape;
  const std::vector<std::string> first_arguments = read_build(program, shape);
  read_comparison(program, task, shape);
  task.result_tolerance = read_tolerance(program, sizes);
  read_program_buffers(spec["buffers"], sizes, task);

  std::vector<std::string> placeholders = keys_of(sizes);
  for (const Buffer& buffer : task.buffers) placeholders.push_back(buffer.name);
  ProgramInput common;
  read_program_input(program, placeholders, common);
  std::vector<std::string> keys = {"arguments", "stdin", "files"};
  // These came later than sizes of the same names may have.
  for (const char* key : {"data", "timed"}) {
    if (!sizes.contains(key)) keys.emplace_back(key);
  }
  const auto read_own_input = [&](const SpecValue& entry, const Case& test_case) {
    ProgramInput& input = shape.inputs[test_case.name];
    if (test_case.withheld) return;
    input = common;
    if (!sizes.contains("data")) read_case_data(entry["data"], input);
    read_program_input(entry, placeholders, input);
    // A kit's cases have these among their arguments already.
    if (!task.kit)
      input.arguments.insert(input.arguments.begin(), first_arguments.begin(), first_arguments.end());
  };
  read_cases(spec, sizes, {program, keys, read_own_input}, task);
  assign_named_data(shape, task);
  task.shape = std::make_shared<const Shape>(Shape{std::move(shape)});
  return sizes;
}

}  // namespace warpgrade
