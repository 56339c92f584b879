#include "judge/program_shape/program_answer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "system/untrusted_files.hpp"

namespace warpgrade {

// No file has an empty name, so that stands for the printed text.
std::string encode_answer(const ProgramShape& shape, ProgramAnswer answer) {
  if (shape.outputs.empty()) return std::move(answer.printed);
  answer.files[""] = std::move(answer.printed);
  return pack_files(answer.files);
}

ProgramAnswer decode_answer(const ProgramShape& shape, std::string_view text) {
  if (shape.outputs.empty()) return {std::string(text)};
  ProgramAnswer answer{.files = unpack_files(text).value_or(Sources{})};
  answer.printed = std::move(answer.files[""]);
  answer.files.erase("");
  return answer;
}

std::string printed_answer(const ProgramShape& shape, const ProcessResult& process) {
  std::vector<std::string_view> lines = lines_in(process.standard_output);
  for (const int position : shape.ignored_positions) {
    const std::ptrdiff_t index = position > 0 ? position - 1 : std::ssize(lines) + position;
    if (index >= 0 && index < std::ssize(lines)) lines[index] = {};
  }
  std::string printed = without_ignored_lines(shape, fmt::to_string(fmt::join(lines, "")));
  if (!shape.expected_line) return printed;
  if (!printed.empty() && !printed.ends_with('\n')) printed += '\n';
  return printed + without_ignored_lines(shape, process.standard_error);
}

std::vector<std::string_view> lines_in(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string without_ignored_lines(const ProgramShape& shape, std::string_view text) {
  if (shape.ignored.empty()) return std::string(text);
  std::string kept;
  for (const std::string_view line : lines_in(text)) {
    if (std::ranges::none_of(shape.ignored,
                             [&](const LinePattern& pattern) { return pattern.matches(line); }))
      kept += line;
  }
  return kept;
}

std::size_t expected_lines(const ProgramShape& shape, std::string_view printed) {
  return std::ranges::count_if(lines_in(printed),
                               [&](std::string_view line) { return shape.expected_line->matches(line); });
}

bool is_compared_as_bytes(const ProgramShape& shape, std::string_view file) {
  const auto is_control = [](unsigned char byte) {
    return byte < ' ' && std::isspace(byte) == 0 && byte != '\033';
  };
  return shape.comparison == CompareAs::bytes || std::ranges::any_of(file, is_control);
}

std::string first_changed_line(const ProgramShape& shape, std::string_view answer, std::string_view other) {
  ProgramAnswer first = decode_answer(shape, answer);
  ProgramAnswer second = decode_answer(shape, other);
  if (!shape.expected_line) first.files[""] = first.printed;
  second.files[""] = second.printed;
  for (const auto& [name, content] : first.files) {
    const std::vector<std::string_view> lines = lines_in(content);
    const std::vector<std::string_view> others = lines_in(second.files[name]);
    const auto changed = std::ranges::mismatch(lines, others).in1;
    if (changed != lines.end()) return printable_line(trim(changed->substr(0, 200)));
  }
  return "";
}

void require_complete_answer(const ProgramShape& shape, const Task& task, const Case& test_case,
                             std::string_view answer) {
  const ProgramAnswer parts = decode_answer(shape, answer);
  const std::string subject =
      fmt::format("on case '{}', the reference of task '{}'", test_case.name, task.name);
  if (shape.expected_line && expected_lines(shape, parts.printed) == 0) {
    constexpr std::size_t most_shown = 600;
    const std::string_view printed = trim(parts.printed);
    throw InputError(fmt::format(
        "{} prints no line that matches '{}'; its output ends:\n{}", subject, shape.expected_line->text(),
        printable(printed.substr(printed.size() - std::min(printed.size(), most_shown)))));
  }
  for (const std::string& name : shape.outputs) {
    if (!parts.files.contains(name)) throw InputError(fmt::format("{} does not write {}", subject, name));
  }
}

}  // namespace warpgrade
