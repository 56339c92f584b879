// Compares what a whole program has printed and written with what the reference has: numbers, words or bytes.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include <fmt/format.h>

#include "judge/answers/answer_check.hpp"
#include "judge/answers/bounds.hpp"
#include "judge/causes/patterns.hpp"
#include "judge/program_shape/program_answer.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/program_shape.hpp"

namespace warpgrade {
namespace {

constexpr const char* wrong_length_hint =
    "Print exactly what the statement asks for on standard output, and anything else on standard error.";
constexpr const char* wrong_value_hint =
    "Work out by hand which thread computes this value, and from which inputs. Check the format that the "
    "statement asks for, too.";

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

// `subject` is "the output" or a file's name.
void compare_words(const std::string& subject, std::string_view expected, std::string_view actual,
                   bool as_text, Bounds bounds, Comparison& comparison) {
  const std::vector<std::string_view> wanted = words_of(expected, !as_text);
  const std::vector<std::string_view> found = words_of(actual, !as_text);
  const std::size_t common = std::min(wanted.size(), found.size());
  std::size_t differing = std::max(wanted.size(), found.size()) - common;
  std::size_t first = common;
  for (std::size_t index = common; index-- > 0;) {
    if (as_text ? wanted[index] == found[index]
                : bounds.accept(*number_in(wanted[index]), *number_in(found[index])))
      continue;
    ++differing;
    first = index;
  }
  if (differing == 0) return;
  const char* unit = as_text ? "word" : "number";
  Finding finding{FindingKind::wrong_answer, "",
                  wanted.size() == found.size() ? wrong_value_hint : wrong_length_hint};
  if (first < common) {
    finding.message =
        fmt::format("{} {} of {} is '{}', expected '{}'{}; {} of {} differ", unit, first + 1, subject,
                    printable_line(found[first].substr(0, 80)), printable_line(wanted[first].substr(0, 80)),
                    as_text ? "" : bounds.text(*number_in(wanted[first])), differing,
                    count_of(std::max(wanted.size(), found.size()), unit));
  }
  if (wanted.size() != found.size()) {
    finding.message += fmt::format("{}{} has {}, expected {}", first < common ? "; " : "", subject,
                                   count_of(found.size(), unit), wanted.size());
  }
  finding.index = first;
  if (!as_text && wanted.size() == found.size())
    name_pattern_of_numbers(numbers_in(expected), numbers_in(actual), bounds, finding);
  comparison.differing += differing;
  comparison.findings.push_back(std::move(finding));
}

void compare_bytes(const std::string& subject, std::string_view expected, std::string_view actual,
                   Comparison& comparison) {
  if (expected == actual) return;
  const std::size_t common = std::min(expected.size(), actual.size());
  const auto first = static_cast<std::size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
  std::size_t differing = std::max(expected.size(), actual.size()) - common;
  for (std::size_t index = first; index < common; ++index)
    differing += expected[index] != actual[index] ? 1 : 0;
  Finding finding{FindingKind::wrong_answer, "", wrong_value_hint};
  if (first < common) {
    finding.message =
        fmt::format("byte {} of {} is {:#04x}, expected {:#04x}; {} of {} differ", first + 1, subject,
                    static_cast<unsigned char>(actual[first]), static_cast<unsigned char>(expected[first]),
                    differing, count_of(std::max(expected.size(), actual.size()), "byte"));
  }
  if (expected.size() != actual.size()) {
    finding.message += fmt::format("{}{} has {}, expected {}", first < common ? "; " : "", subject,
                                   count_of(actual.size(), "byte"), expected.size());
  }
  finding.index = first;
  comparison.differing += differing;
  comparison.findings.push_back(std::move(finding));
}

// The driver's own words for what is wrong, or else the last that it has said.
std::string_view telling_line(const ProgramShape& shape, std::string_view printed) {
  static const LinePattern complaint("(?i)fail|wrong|incorrect|mismatch|error|reject|did not match|differ");
  std::string_view last;
  for (const std::string_view line : lines_in(printed)) {
    if (trim(line).empty() || shape.expected_line->matches(line)) continue;
    if (complaint.matches(line)) return trim(line);
    last = trim(line);
  }
  return last;
}

// A driver with several tests prints the line for each, so it must be there as often as for the reference.
void look_for_expected_line(const ProgramShape& shape, std::string_view expected, std::string_view actual,
                            Comparison& comparison) {
  const std::size_t wanted = expected_lines(shape, expected);
  const std::size_t found = expected_lines(shape, actual);
  if (found >= wanted) return;
  const std::string& pattern = shape.expected_line->text();
  std::string message = found == 0 ? fmt::format("the program prints no line that matches '{}'", pattern)
                                   : fmt::format("the program prints {} matching '{}', expected {}",
                                                 count_of(found, "line"), pattern, wanted);
  if (const std::string_view line = telling_line(shape, actual); !line.empty())
    message += fmt::format("; it says '{}'", printable_line(line.substr(0, 400)));
  comparison.differing += wanted - found;
  comparison.findings.push_back({FindingKind::wrong_answer, message,
                                 "The course's own test has not accepted the result. Work out by hand what "
                                 "one thread should compute, and look at the last, partial block."});
}

bool looks_like_time(std::string_view line) {
  static const LinePattern time(
      R"((?i)\d\s*\(?([mun]s|msecs?|usecs?|(milli|micro|nano)?sec(ond)?s?|[GM]B/s|[GMT]FLOP(S|/s))\b|\b(elapsed|speedup)\b.*\d)");
  return time.matches(line);
}

// A time in whole milliseconds may be the same in both runs of the reference. It differs for slower code,
// which is no fault of that code.
std::optional<Finding> blame_printed_time(
    std::string_view expected, std::string_view actual,
    const std::function<bool(const std::string&, const std::string&)>& agree) {
  std::array<std::string, 2> others;
  std::array<std::vector<std::string_view>, 2> times;
  for (const std::size_t side : {0, 1}) {
    for (const std::string_view line : lines_in(side == 0 ? expected : actual)) {
      if (looks_like_time(line)) {
        times.at(side).push_back(line);
      } else {
        others.at(side) += line;
      }
    }
  }
  if (times[0].empty() || times[0].size() != times[1].size() || !agree(others[0], others[1]))
    return std::nullopt;
  return Finding{
      FindingKind::grader_fault,
      fmt::format("the output differs from the reference's only in lines that hold a time, such as '{}'",
                  printable_line(trim(times[1].front().substr(0, 200)))),
      "This is not the submission's fault. The task should list such lines under 'program.ignore'."};
}

}  // namespace

Comparison compare_answers(const ProgramShape& shape, const Task& task, const Case& test_case,
                           std::string_view expected, std::string_view actual) {
  const ProgramAnswer right = decode_answer(shape, expected);
  const ProgramAnswer given = decode_answer(shape, actual);
  const auto compare = [&](const std::string& subject, const std::string& wanted, const std::string& found,
                           bool as_bytes, Comparison& comparison) {
    if (as_bytes) return compare_bytes(subject, wanted, found, comparison);
    compare_words(subject, wanted, found, shape.comparison == CompareAs::text,
                  bounds_of(task.result_tolerance, test_case), comparison);
  };
  const auto compare_printed = [&](const std::string& wanted, const std::string& found) {
    Comparison comparison;
    compare("the output", wanted, found, shape.comparison == CompareAs::bytes, comparison);
    return comparison;
  };
  Comparison comparison;
  if (shape.expected_line) {
    look_for_expected_line(shape, right.printed, given.printed, comparison);
  } else {
    comparison = compare_printed(right.printed, given.printed);
  }
  const std::size_t printed_findings = comparison.findings.size();
  for (const auto& [name, content] : right.files) {
    if (const auto written = given.files.find(name); written != given.files.end()) {
      compare(name, content, written->second, is_compared_as_bytes(shape, content), comparison);
      continue;
    }
    comparison.differing += content.size() + 1;
    comparison.findings.push_back({FindingKind::wrong_answer,
                                   fmt::format("the program has not written {}", name),
                                   "Write it as a plain file, in the folder in which the program runs."});
  }
  if (shape.expected_line || printed_findings == 0 || comparison.findings.size() > printed_findings)
    return comparison;
  const auto agree = [&](const std::string& wanted, const std::string& found) {
    return compare_printed(wanted, found).differing == 0;
  };
  if (auto fault = blame_printed_time(right.printed, given.printed, agree)) comparison.findings = {*fault};
  return comparison;
}

std::vector<double> numbers_in(std::string_view printed) {
  std::vector<double> numbers;
  for (const std::string_view word : words_of(printed, true)) numbers.push_back(*number_in(word));
  return numbers;
}

// The answer is quoted in its finding, unless there is nothing in it to compare.
std::string output_to_show(const ProgramShape& shape, std::string standard_output) {
  const bool is_quoted = !shape.expected_line && shape.outputs.empty() &&
                         (shape.comparison != CompareAs::numbers || !numbers_in(standard_output).empty());
  return !is_quoted ? std::move(standard_output) : "";
}

}  // namespace warpgrade
