// Advice on tolerances: corrupts the reference's answer in plain ways, and sees whether it still passes.
#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "authoring/advice.hpp"
#include "judge/cases/compare.hpp"
#include "judge/cases/layout.hpp"

namespace warpgrade {
namespace {

enum class Corruption : std::uint8_t { zeroed, shifted, scaled };

constexpr std::array corruption_texts = {"all zeros", "the right values one place off",
                                         "values that are 5% off"};

template <typename T>
void corrupt(Corruption how, std::vector<T>& values) {
  if (how == Corruption::zeroed) std::ranges::fill(values, T{});
  if (how == Corruption::shifted && !values.empty())
    std::rotate(values.begin(), values.begin() + 1, values.end());
  if (how != Corruption::scaled) return;
  for (T& value : values) value = static_cast<T>(value - value / 20);
}

// One output within an answer.
struct OutputRange {
  std::string name;
  Scalar type = Scalar::f64;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

std::vector<OutputRange> ranges_of(const Task& task, const Case& test_case) {
  if (!task.entry) return {{"the output"}};
  const CaseLayout layout = lay_out(task, test_case, "");
  std::vector<OutputRange> ranges;
  for (const Argument& argument : layout.call.arguments) {
    if (!argument.output) continue;
    ranges.push_back({fmt::format("'{}'", argument.name), argument.type,
                      argument.result_offset - layout.answer_offset, argument.bytes});
  }
  if (const auto type = task.entry->returns)
    ranges.push_back(
        {"the return value", *type, layout.answer_bytes() - sizeof(std::uint64_t), size_of(*type)});
  return ranges;
}

// These give nothing if the values stay as they were.
std::optional<std::string> corrupted_bytes(std::string answer, const OutputRange& range, Corruption how) {
  return with_type(range.type, [&]<typename T>(T) -> std::optional<std::string> {
    std::vector<T> values(range.bytes / sizeof(T));
    if (values.empty()) return std::nullopt;
    std::memcpy(values.data(), &answer[range.offset], range.bytes);
    const std::vector<T> right = values;
    corrupt(how, values);
    if (values == right) return std::nullopt;
    std::memcpy(&answer[range.offset], values.data(), range.bytes);
    return answer;
  });
}

std::optional<std::string> corrupted_text(const std::string& printed, Corruption how) {
  const std::vector<double> right = numbers_in(printed);
  std::vector<double> values = right;
  corrupt(how, values);
  return values == right ? std::nullopt : std::optional(fmt::format("{}", fmt::join(values, " ")));
}

}  // namespace

Warnings advise_on_tolerances(const Task& task, const Case& test_case, const std::string& expected) {
  if (task.compares_text) return {};
  Warnings warnings;
  for (const OutputRange& range : ranges_of(task, test_case)) {
    for (const Corruption how : {Corruption::zeroed, Corruption::shifted, Corruption::scaled}) {
      const auto wrong = task.entry ? corrupted_bytes(expected, range, how) : corrupted_text(expected, how);
      if (!wrong || compare_answers(task, test_case, expected, *wrong).differing > 0) continue;
      warnings.push_back(fmt::format("on case '{}' the tolerance of {} lets a wrong result pass: {}",
                                     test_case.name, range.name,
                                     corruption_texts.at(static_cast<std::size_t>(how))));
      break;
    }
  }
  return warnings;
}

}  // namespace warpgrade
