// Reads the parts of a spec that describe a whole program.
#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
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
  program.expect_keys({"sizes", "arguments", "stdin", "files", "compare", "tolerance", "relative_tolerance"});
  if (spec["returns"]) spec["returns"].complain("'returns' is given, but the entry returns nothing");
  SizeTypes sizes = read_program_sizes(program["sizes"]);
  ProgramShape shape{.compares_text = program["compare"].choice({"numbers", "text"}) == 1};
  task.result_tolerance = read_tolerance(program, sizes);
  read_program_buffers(spec["buffers"], sizes, task);

  std::vector<std::string> placeholders = keys_of(sizes);
  for (const Buffer& buffer : task.buffers) placeholders.push_back(buffer.name);
  ProgramInput common;
  read_program_input(program, placeholders, common);
  const auto read_own_input = [&](const SpecValue& entry, const Case& test_case) {
    read_program_input(entry, placeholders, shape.inputs[test_case.name] = common);
  };
  read_cases(spec, sizes, {program, {"arguments", "stdin", "files"}, read_own_input}, task);
  task.shape = std::make_shared<const Shape>(Shape{std::move(shape)});
  return sizes;
}

}  // namespace warpgrade
