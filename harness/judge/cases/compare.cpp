#include "judge/cases/compare.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "judge/cases/layout.hpp"
#include "judge/cases/mismatch_map.hpp"
#include "system/parallel.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct Bounds {
  double absolute = 0;
  double relative = 0;

  double at(double expected) const { return absolute + relative * std::abs(expected); }

  template <typename T>
  bool accept(T expected, T actual) const {
    if (expected == actual) return true;
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::isfinite(expected) || !std::isfinite(actual))
        return std::isnan(expected) && std::isnan(actual);
    }
    return std::abs(static_cast<long double>(expected) - static_cast<long double>(actual)) <=
           at(static_cast<double>(expected));
  }

  std::string text(double expected) const {
    return at(expected) > 0 ? fmt::format(" (within {:.2g})", at(expected)) : "";
  }
};

Bounds bounds_of(const Tolerance& tolerance, const Case& test_case) {
  if (test_case.tolerance) return {test_case.tolerance->evaluate(test_case.sizes)};
  return {tolerance.absolute.evaluate(test_case.sizes), tolerance.relative.evaluate(test_case.sizes)};
}

template <typename T>
T element_of(std::string_view bytes, std::size_t index) {
  T value;
  std::memcpy(&value, &bytes[index * sizeof(T)], sizeof value);
  return value;
}

template <typename T>
std::string hint_for(T expected, T actual, bool unwritten, std::size_t first, std::size_t differing,
                     std::size_t count) {
  if (unwritten)
    return "Nothing has written this element. Check that the grid, the loops and the copies reach all of the "
           "data, and that each launch succeeds.";
  if constexpr (std::is_floating_point_v<T>) {
    if (!std::isfinite(actual))
      return "NaN and infinity come from uninitialised memory, a division by zero or an overflow.";
    if (std::abs(expected - actual) < std::abs(expected) / 100 && actual != std::floor(actual)) {
      return "It is close, but further off than any order of summing explains. Keep full precision "
             "throughout, and check that no term is lost.";
    }
  }
  if (first > 0 && first + differing == count)
    return "Only the end is wrong. Check the last, partial block or chunk: round sizes up, not down.";
  return "Work out by hand which thread computes this value, and from which inputs. Look at the edges and at "
         "the last, partial block.";
}

template <typename T>
bool accepts_all(std::string_view expected, std::string_view actual, Bounds bounds) {
  std::atomic<bool> accepted = true;
  run_over_memory(expected.size(), [&](std::size_t start, std::size_t length) {
    if (!accepted || expected.substr(start, length) == actual.substr(start, length)) return;
    for (std::size_t index = start / sizeof(T); index < (start + length) / sizeof(T); ++index) {
      if (bounds.accept(element_of<T>(expected, index), element_of<T>(actual, index))) continue;
      accepted = false;
      return;
    }
  });
  return accepted;
}

// An empty name stands for the return value.
template <typename T>
void compare_values(const std::string& name, std::string_view expected, std::string_view actual,
                    Bounds bounds, std::size_t columns, Comparison& comparison) {
  if (accepts_all<T>(expected, actual, bounds)) return;
  const std::size_t count = expected.size() / sizeof(T);
  const auto is_unwritten = [&](std::size_t index) {
    return !name.empty() && sizeof(T) >= sizeof garbage_word &&
           element_of<std::uint32_t>(actual.substr(index * sizeof(T)), 0) == garbage_word;
  };
  MismatchMapper mapper(name, count, columns);
  std::size_t differing = 0;
  std::size_t first = 0;
  for (std::size_t index = count; index-- > 0;) {
    if (bounds.accept(element_of<T>(expected, index), element_of<T>(actual, index))) continue;
    mapper.add(index, is_unwritten(index));
    ++differing;
    first = index;
  }
  if (differing == 0) return;
  const T wanted = element_of<T>(expected, first);
  const T found = element_of<T>(actual, first);
  const bool unwritten = is_unwritten(first);
  Finding finding{FindingKind::wrong_answer, "", hint_for(wanted, found, unwritten, first, differing, count)};
  finding.message = fmt::format(
      "{} is {}{}, expected {}{}", name.empty() ? "the return value" : fmt::format("{}[{}]", name, first),
      found, unwritten ? " (never written)" : "", wanted, bounds.text(static_cast<double>(wanted)));
  if (!name.empty()) {
    finding.message +=
        fmt::format("; {} of {} differ{}", differing, count_of(count, "element"), differing == 1 ? "s" : "");
    finding.buffer = name;
    finding.index = first;
    comparison.mismatches.push_back(mapper.finish());
  }
  comparison.differing += differing;
  comparison.findings.push_back(std::move(finding));
}

Comparison compare_outputs(const Task& task, const Case& test_case, std::string_view expected,
                           std::string_view actual) {
  const CaseLayout layout = lay_out(task, test_case, "");
  Comparison comparison;
  const auto compare = [&](const std::string& name, Scalar type, std::size_t offset, std::size_t bytes,
                           const Tolerance& tolerance, std::size_t columns) {
    with_type(type, [&]<typename T>(T) {
      compare_values<T>(name, expected.substr(offset, bytes), actual.substr(offset, bytes),
                        bounds_of(tolerance, test_case), columns, comparison);
    });
  };
  for (const Argument& argument : layout.call.arguments) {
    if (!argument.output) continue;
    const Buffer& buffer = buffer_named(task, argument.name);
    compare(argument.name, argument.type, argument.result_offset - layout.answer_offset, argument.bytes,
            buffer.tolerance, row_length(buffer, test_case));
  }
  if (const auto returns = task.entry->returns)
    compare("", *returns, layout.answer_bytes() - sizeof(std::uint64_t), size_of(*returns),
            task.result_tolerance, 0);
  return comparison;
}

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

Comparison compare_printed(const Task& task, const Case& test_case, std::string_view expected_text,
                           std::string_view actual_text) {
  const std::vector<std::string_view> expected = words_of(expected_text, !task.compares_text);
  const std::vector<std::string_view> actual = words_of(actual_text, !task.compares_text);
  const Bounds bounds = bounds_of(task.result_tolerance, test_case);
  const std::size_t common = std::min(expected.size(), actual.size());
  Comparison comparison{std::max(expected.size(), actual.size()) - common};
  std::size_t first = common;
  for (std::size_t index = common; index-- > 0;) {
    if (task.compares_text ? expected[index] == actual[index]
                           : bounds.accept(*number_in(expected[index]), *number_in(actual[index])))
      continue;
    ++comparison.differing;
    first = index;
  }
  if (comparison.differing == 0) return comparison;
  const char* unit = task.compares_text ? "word" : "number";
  Finding finding{
      FindingKind::wrong_answer, "",
      "Print exactly what the statement asks for on standard output, and anything else on standard error."};
  if (first < common) {
    finding.message = fmt::format(
        "{} {} of the output is '{}', expected '{}'{}; {} of {} differ", unit, first + 1,
        printable_line(actual[first].substr(0, 80)), printable_line(expected[first].substr(0, 80)),
        task.compares_text ? "" : bounds.text(*number_in(expected[first])), comparison.differing,
        count_of(std::max(expected.size(), actual.size()), unit));
  }
  if (expected.size() != actual.size()) {
    finding.message += fmt::format("{}the output has {}, expected {}", first < common ? "; " : "",
                                   count_of(actual.size(), unit), expected.size());
  }
  finding.index = first;
  comparison.findings.push_back(std::move(finding));
  return comparison;
}

}  // namespace

std::vector<double> numbers_in(std::string_view printed) {
  std::vector<double> numbers;
  for (const std::string_view word : words_of(printed, true)) numbers.push_back(*number_in(word));
  return numbers;
}

Comparison compare_answers(const Task& task, const Case& test_case, std::string_view expected,
                           std::string_view actual) {
  return task.entry ? compare_outputs(task, test_case, expected, actual)
                    : compare_printed(task, test_case, expected, actual);
}

}  // namespace warpgrade
