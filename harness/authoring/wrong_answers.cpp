// Advice on tolerances: corrupts the reference's answer in plain ways, and sees whether it still passes.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "authoring/advice.hpp"
#include "judge/answers/answer_check.hpp"
#include "judge/cases/layout.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

enum class Corruption : std::uint8_t { zeroed, shifted, scaled };

constexpr std::array corruption_texts = {"all zeros", "the right values one place off",
                                         "values that are 5% off"};

void corrupt(Corruption how, std::vector<double>& values, bool are_whole) {
  if (how == Corruption::zeroed) std::ranges::fill(values, 0);
  if (how == Corruption::shifted && !values.empty())
    std::rotate(values.begin(), values.begin() + 1, values.end());
  if (how != Corruption::scaled) return;
  for (double& value : values) value -= are_whole ? std::trunc(value / 20) : value / 20;
}

// A part of an answer that has a tolerance of its own.
struct AnswerPart {
  std::string name;
  std::function<std::string(std::string answer, Corruption how)> corrupted;
};

std::vector<AnswerPart> parts_of(const EntryShape& /*shape*/, const Task& task, const Case& test_case) {
  std::vector<AnswerPart> parts;
  for (const Output& output : lay_out(task, test_case).outputs) {
    for (const Field& field : output.type.fields) {
      const auto corrupted = [output, &field](std::string answer, Corruption how) {
        const auto element = [&](std::size_t index) {
          return &answer[output.offset + index * output.type.bytes];
        };
        std::vector<double> values(output.count);
        for (std::size_t index = 0; index < values.size(); ++index)
          values[index] = field.read(element(index));
        corrupt(how, values, !field.is_floating());
        for (std::size_t index = 0; index < values.size(); ++index)
          field.write(element(index), values[index]);
        return answer;
      };
      parts.push_back({output.buffer != nullptr ? fmt::format("'{}{}'", output.buffer->name, field.path)
                                                : "the return value" + field.path,
                       corrupted});
    }
  }
  return parts;
}

std::vector<AnswerPart> parts_of(const ProgramShape& shape, const Task& /*task*/, const Case& /*test_case*/) {
  if (shape.comparison != CompareAs::numbers || shape.expected_line || !shape.outputs.empty()) return {};
  const auto corrupted = [](const std::string& printed, Corruption how) {
    std::vector<double> values = numbers_in(printed);
    corrupt(how, values, false);
    return fmt::format("{}", fmt::join(values, " "));
  };
  return {{"the output", corrupted}};
}

}  // namespace

Warnings advise_on_tolerances(const Task& task, const Case& test_case, const std::string& expected) {
  Case exact = test_case;
  exact.tolerance = Formula();
  const auto passes = [&](const Case& judged, const std::string& answer) {
    return compare_answers(task, judged, expected, answer).differing == 0;
  };
  Warnings warnings;
  for (const AnswerPart& part :
       visit_shape(task, [&](const auto& shape) { return parts_of(shape, task, test_case); })) {
    for (const Corruption how : {Corruption::zeroed, Corruption::shifted, Corruption::scaled}) {
      const std::string wrong = part.corrupted(expected, how);
      // What passes without any tolerance has not changed where it matters.
      if (!passes(test_case, wrong) || passes(exact, wrong)) continue;
      warnings.push_back(fmt::format("on case '{}' the tolerance of {} lets a wrong result pass: {}",
                                     test_case.name, part.name,
                                     corruption_texts.at(static_cast<std::size_t>(how))));
      break;
    }
  }
  return warnings;
}

}  // namespace warpgrade
