#include "task/program_input.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string buffer_text(const Task& task, const Case& test_case, const Buffer& buffer) {
  return with_type(buffer.type, [&]<typename T>(T) {
    std::vector<T> values(element_count(buffer, test_case));
    generate(*fill_of(buffer, test_case), buffer.type, buffer_seed(task, test_case, buffer, 0),
             std::as_writable_bytes(std::span(values)));
    return fmt::format("{}", fmt::join(values, " "));
  });
}

}  // namespace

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

ProgramInput expand_input(const Task& task, const Case& test_case) {
  std::map<std::string, std::string> values;
  for (const auto& [name, size] : test_case.sizes) values[name] = fmt::to_string(size);
  for (const Buffer& buffer : task.buffers) values[buffer.name] = buffer_text(task, test_case, buffer);
  const auto expand = [&](std::string& text) {
    for (const auto& [name, value] : values) text = replace_all(text, fmt::format("{{{}}}", name), value);
  };
  ProgramInput input = test_case.input;
  std::ranges::for_each(input.arguments, expand);
  expand(input.standard_input);
  for (auto& file : input.files) expand(file.second);
  return input;
}

std::uint64_t buffer_seed(const Task& task, const Case& test_case, const Buffer& buffer, unsigned variant) {
  Digest digest("buffer seed 1");
  digest.add("seed", task.seed).add("case", test_case.name).add("buffer", buffer.name);
  if ((test_case.hidden || test_case.timed) && !task.secret_seed.empty())
    digest.add("secret seed", task.secret_seed);
  return digest.add("variant", std::to_string(variant)).number();
}

}  // namespace warpgrade
