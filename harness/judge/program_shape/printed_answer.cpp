// Compares what a whole program has printed with what the reference has: its numbers, or its words.
#include <algorithm>
#include <bit>
#include <charconv>

#include <fmt/format.h>

#include "judge/answers/answer_check.hpp"
#include "judge/answers/bounds.hpp"
#include "judge/causes/patterns.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/program_shape.hpp"

namespace warpgrade {
namespace {

std::optional<double> number_in(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto result = std::from_chars(word.data(), word.data() + word.size(), value);
  return result.ec == std::errc{} && result.ptr == word.data() + word.size() ? std::optional(value)
                                                                             : std::nullopt;
}

// The words of a text or, for a comparison of numbers, only those that are numbers.
std::vector<std::string_view> words_of(std::string_view text, bool numbers_only) {
  const std::string_view separators = numbers_only ? " \t\r\n,;:=()[]{}" : " \t\r\n";
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    const std::string_view word = text.substr(start, end - start);
    if (!numbers_only || number_in(word)) words.push_back(word);
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

void name_pattern_of_numbers(const std::vector<double>& wanted, const std::vector<double>& found,
                             Bounds bounds, Finding& finding) {
  // Fresh memory, printed as an int or as a float of six digits.
  const auto is_unwritten = [&](std::size_t index) {
    return found[index] == std::bit_cast<std::int32_t>(garbage_word) ||
           Bounds{.relative = 1e-5}.accept<double>(std::bit_cast<float>(garbage_word), found[index]);
  };
  name_pattern(
      {wanted.size(), 0, [&](std::size_t index) { return wanted[index]; },
       [&](std::size_t index) { return found[index]; },
       [&](double expected, double actual) { return bounds.accept(expected, actual); }, is_unwritten},
      finding);
}

}  // namespace

Comparison compare_answers(const ProgramShape& shape, const Task& task, const Case& test_case,
                           std::string_view expected, std::string_view actual) {
  const std::vector<std::string_view> wanted = words_of(expected, !shape.compares_text);
  const std::vector<std::string_view> found = words_of(actual, !shape.compares_text);
  const Bounds bounds = bounds_of(task.result_tolerance, test_case);
  const std::size_t common = std::min(wanted.size(), found.size());
  Comparison comparison{std::max(wanted.size(), found.size()) - common};
  std::size_t first = common;
  for (std::size_t index = common; index-- > 0;) {
    if (shape.compares_text ? wanted[index] == found[index]
                            : bounds.accept(*number_in(wanted[index]), *number_in(found[index])))
      continue;
    ++comparison.differing;
    first = index;
  }
  if (comparison.differing == 0) return comparison;
  const char* unit = shape.compares_text ? "word" : "number";
  Finding finding{
      FindingKind::wrong_answer, "",
      "Print exactly what the statement asks for on standard output, and anything else on standard error."};
  if (first < common) {
    finding.message =
        fmt::format("{} {} of the output is '{}', expected '{}'{}; {} of {} differ", unit, first + 1,
                    printable_line(found[first].substr(0, 80)), printable_line(wanted[first].substr(0, 80)),
                    shape.compares_text ? "" : bounds.text(*number_in(wanted[first])), comparison.differing,
                    count_of(std::max(wanted.size(), found.size()), unit));
  }
  if (wanted.size() != found.size()) {
    finding.message += fmt::format("{}the output has {}, expected {}", first < common ? "; " : "",
                                   count_of(found.size(), unit), wanted.size());
  }
  finding.index = first;
  if (!shape.compares_text && wanted.size() == found.size())
    name_pattern_of_numbers(numbers_in(expected), numbers_in(actual), bounds, finding);
  comparison.findings.push_back(std::move(finding));
  return comparison;
}

std::vector<double> numbers_in(std::string_view printed) {
  std::vector<double> numbers;
  for (const std::string_view word : words_of(printed, true)) numbers.push_back(*number_in(word));
  return numbers;
}

// The answer is quoted in its finding, unless there is nothing in it to compare.
std::string output_to_show(const ProgramShape& shape, std::string standard_output) {
  return !shape.compares_text && numbers_in(standard_output).empty() ? std::move(standard_output) : "";
}

}  // namespace warpgrade
