#include "task/program_shape.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/text/digest.hpp"
#include "system/text/strings.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

std::string buffer_text(const Task& task, const Case& test_case, const Buffer& buffer) {
  return with_type(buffer.type.fields.front().scalar, [&]<typename T>(T) {
    std::vector<T> values(element_count(buffer, test_case));
    generate(*fill_of(buffer, test_case), buffer.type, buffer_seed(task, test_case, buffer, 0),
             std::as_writable_bytes(std::span(values)));
    return fmt::format("{}", fmt::join(values, " "));
  });
}

}  // namespace

ProgramInput expand_input(const Task& task, const Case& test_case) {
  std::map<std::string, std::string> values;
  for (const auto& [name, size] : test_case.sizes) values[name] = fmt::to_string(size);
  for (const Buffer& buffer : task.buffers) values[buffer.name] = buffer_text(task, test_case, buffer);
  const auto expand = [&](std::string& text) {
    for (const auto& [name, value] : values) text = replace_all(text, fmt::format("{{{}}}", name), value);
  };
  ProgramInput input = std::get<ProgramShape>(task.shape->form).inputs.at(test_case.name);
  std::ranges::for_each(input.arguments, expand);
  expand(input.standard_input);
  for (auto& file : input.files) expand(file.second);
  input.files.merge(input.data);
  if (input.input_data) input.standard_input = std::move(*input.input_data);
  return input;
}

// A key that is not used adds nothing, so that the evidence of a task without it stays valid.
void add_shape(Digest& digest, const ProgramShape& shape) {
  if (!shape.build.empty()) digest.add("course build", shape.build).add("command", shape.command);
  for (const std::string& name : shape.outputs) digest.add("output", name);
  if (shape.comparison == CompareAs::bytes) digest.add("compare", "bytes");
  for (const LinePattern& pattern : shape.ignored) digest.add("ignore", pattern.text());
  for (const int position : shape.ignored_positions) digest.add("ignore line", std::to_string(position));
  if (shape.expected_line) digest.add("expect", shape.expected_line->text());
  for (const auto& [case_name, input] : shape.inputs) {
    for (const auto& [name, content] : input.data) digest.add(case_name, name).add("content", content);
    if (input.input_data) digest.add(case_name, "").add("stdin", *input.input_data);
  }
}

}  // namespace warpgrade
