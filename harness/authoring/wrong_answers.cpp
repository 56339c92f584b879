// Advice on tolerances: spoils the reference's answer in plain ways, and sees whether it still passes.
#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "authoring/advice.hpp"
#include "judge/cases/compare.hpp"
#include "judge/cases/layout.hpp"

namespace warpgrade {
namespace {

enum class Spoiling : std::uint8_t { zeroed, shifted, scaled };

constexpr std::array spoiling_texts = {"all zeros", "the right values one place off",
                                       "values that are 5% off"};

template <typename T>
void spoil(Spoiling how, std::vector<T>& values) {
  if (how == Spoiling::zeroed) std::ranges::fill(values, T{});
  if (how == Spoiling::shifted && !values.empty())
    std::rotate(values.begin(), values.begin() + 1, values.end());
  if (how != Spoiling::scaled) return;
  for (T& value : values) value = static_cast<T>(value - value / 20);
}

// One output within an answer.
struct Stretch {
  std::string name;
  Scalar type = Scalar::f64;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

std::vector<Stretch> stretches_of(const Task& task, const Case& test_case) {
  if (!task.entry) return {{"the output"}};
  const CaseLayout layout = lay_out(task, test_case, "");
  std::vector<Stretch> stretches;
  for (const Argument& argument : layout.call.arguments) {
    if (!argument.output) continue;
    stretches.push_back({fmt::format("'{}'", argument.name), argument.type,
                         argument.result_offset - layout.answer_offset, argument.bytes});
  }
  if (const auto type = task.entry->returns)
    stretches.push_back(
        {"the return value", *type, layout.answer_bytes() - sizeof(std::uint64_t), size_of(*type)});
  return stretches;
}

// These give nothing if the values stay as they were.
std::optional<std::string> spoiled_bytes(std::string answer, const Stretch& stretch, Spoiling how) {
  return with_type(stretch.type, [&]<typename T>(T) -> std::optional<std::string> {
    std::vector<T> values(stretch.bytes / sizeof(T));
    if (values.empty()) return std::nullopt;
    std::memcpy(values.data(), &answer[stretch.offset], stretch.bytes);
    const std::vector<T> right = values;
    spoil(how, values);
    if (values == right) return std::nullopt;
    std::memcpy(&answer[stretch.offset], values.data(), stretch.bytes);
    return answer;
  });
}

std::optional<std::string> spoiled_text(const std::string& printed, Spoiling how) {
  const std::vector<double> right = numbers_in(printed);
  std::vector<double> values = right;
  spoil(how, values);
  return values == right ? std::nullopt : std::optional(fmt::format("{}", fmt::join(values, " ")));
}

}  // namespace

Warnings advise_on_tolerances(const Task& task, const Case& test_case, const std::string& expected) {
  if (task.compares_text) return {};
  Warnings warnings;
  for (const Stretch& stretch : stretches_of(task, test_case)) {
    for (const Spoiling how : {Spoiling::zeroed, Spoiling::shifted, Spoiling::scaled}) {
      const auto wrong = task.entry ? spoiled_bytes(expected, stretch, how) : spoiled_text(expected, how);
      if (!wrong || compare_answers(task, test_case, expected, *wrong).differing > 0) continue;
      warnings.push_back(fmt::format("on case '{}' the tolerance of {} lets a wrong result pass: {}",
                                     test_case.name, stretch.name,
                                     spoiling_texts.at(static_cast<std::size_t>(how))));
      break;
    }
  }
  return warnings;
}

}  // namespace warpgrade
