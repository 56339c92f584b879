// Compares the outputs of a function or a kernel with the reference's, element by element and field by field.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "judge/answers/answer_check.hpp"
#include "judge/answers/bounds.hpp"
#include "judge/cases/image_comparison.hpp"
#include "judge/cases/layout.hpp"
#include "judge/cases/mismatch_map.hpp"
#include "judge/causes/patterns.hpp"
#include "system/parallel.hpp"
#include "system/text/strings.hpp"
#include "task/entry_shape.hpp"

namespace warpgrade {
namespace {

// Calls `action` with a function that reads the field from an element. A 64-bit integer stays one, since a
// double cannot tell all of them apart.
template <typename Action>
auto with_reader(const Field& field, Action action) {
  if (field.format != NumberFormat::native)
    return action([&](const char* element) { return static_cast<float>(field.read(element)); });
  return with_type(field.scalar, [&]<typename T>(T) {
    return action([offset = field.offset](const char* element) {
      T value;
      std::memcpy(&value, element + offset, sizeof value);
      return value;
    });
  });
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

class OutputComparison {
 public:
  OutputComparison(const Output& output, bool is_reference, const Tolerance& tolerance, const Case& test_case,
                   std::string_view expected, std::string_view actual)
      : output_(output),
        is_reference_(is_reference),
        case_(test_case),
        fields_(output.type.fields),
        stride_(output.type.bytes),
        expected_(expected.substr(output.offset, output.count * stride_)),
        actual_(actual.substr(output.offset, output.count * stride_)) {
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      const bool is_as_before = field > 0 && tolerance.by_field.empty();
      bounds_.push_back(is_as_before ? bounds_.back() : bounds_of(tolerance.of_field(field), test_case));
    }
  }

  // `variables` are those of the buffer's `where`.
  void add_to(Comparison& comparison, const Variables& variables) const {
    if (accepts_all()) return;
    std::vector<bool> wrong(output_.count);
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      find_wrong(field, 0, output_.count, [&](std::size_t index) {
        wrong[index] = true;
        return false;
      });
    }
    const std::size_t compared = leave_out_undefined(wrong, variables);
    const auto differing = static_cast<std::size_t>(std::count(wrong.begin(), wrong.end(), true));
    if (differing == 0) return;
    const auto first = static_cast<std::size_t>(std::find(wrong.begin(), wrong.end(), true) - wrong.begin());
    comparison.differing += differing;
    comparison.findings.push_back(describe(first, differing, compared));
    if (output_.buffer == nullptr || is_reference_) return;
    if (differing > 1) comparison.findings.back().message += wrong_fields_text(wrong);
    comparison.mismatches.push_back(map_of(wrong));
    const std::string indices = wrong_indices_text(comparison.mismatches.back());
    if (!indices.empty() && differing > 1 && differing < compared)
      comparison.findings.back().message += fmt::format(" ({})", indices);
    // Elements that are not compared may hold anything, which fits no pattern.
    if (compared == output_.count)
      name_pattern(as_numbers(first_wrong_field(first, first + 1)), comparison.findings.back());
  }

 private:
  // Passes to `stop_at` each index in [first, end) where the field is wrong. Returns whether that stopped it.
  template <typename StopAt>
  bool find_wrong(std::size_t field, std::size_t first, std::size_t end, StopAt stop_at) const {
    const Bounds bounds = bounds_[field];
    return with_reader(fields_[field], [&](auto read) {
      for (std::size_t index = first; index < end; ++index) {
        const std::size_t start = index * stride_;
        if (!bounds.accept(read(&expected_[start]), read(&actual_[start])) && stop_at(index)) return true;
      }
      return false;
    });
  }

  // Returns how many elements are compared.
  std::size_t leave_out_undefined(std::vector<bool>& wrong, const Variables& variables) const {
    std::size_t compared = output_.count;
    if (output_.buffer == nullptr || !output_.buffer->where) return compared;
    output_.buffer->where->tabulate(variables, element_index_name, 0, output_.count,
                                    [&](std::size_t index, double holds) {
                                      if (holds != 0) return;
                                      wrong[index] = false;
                                      --compared;
                                    });
    return compared;
  }

  // The number of fields if none is.
  std::size_t first_wrong_field(std::size_t first, std::size_t end) const {
    std::size_t field = 0;
    while (field < fields_.size() && !find_wrong(field, first, end, [](std::size_t) { return true; }))
      ++field;
    return field;
  }

  // Empty unless a few fields are wrong and the others right, which tells a student where to look.
  std::string wrong_fields_text(const std::vector<bool>& wrong) const {
    constexpr std::size_t most_named = 6;
    std::vector<std::string> names;
    for (std::size_t field = 0; field < fields_.size() && names.size() <= most_named; ++field) {
      if (find_wrong(field, 0, output_.count, [&](std::size_t index) -> bool { return wrong[index]; }))
        names.push_back(fields_[field].path);
    }
    if (names.size() == fields_.size() || names.size() > most_named) return "";
    return fmt::format(", only in {}", fmt::join(names, " "));
  }

  // The quick way, for the large outputs of timed cases.
  bool accepts_all() const {
    std::atomic<bool> accepted = true;
    run_over_memory(expected_.size(), [&](std::size_t start, std::size_t length) {
      if (!accepted || expected_.substr(start, length) == actual_.substr(start, length)) return;
      // An element that straddles two pieces is looked at with both.
      const std::size_t end = (start + length + stride_ - 1) / stride_;
      if (first_wrong_field(start / stride_, end) < fields_.size()) accepted = false;
    });
    return accepted;
  }

  // Elements smaller than the garbage word could hold part of it by chance.
  bool is_unwritten(std::size_t index, std::size_t field) const {
    constexpr std::size_t word = sizeof garbage_word;
    const std::size_t start = (index * stride_ + fields_[field].offset) / word * word;
    return output_.buffer != nullptr && stride_ >= word && start + word <= actual_.size() &&
           std::memcmp(&actual_[start], &garbage_word, word) == 0;
  }

  WrongOutput as_numbers(std::size_t field) const {
    return {output_.count,
            row_length(*output_.buffer, case_),
            [this, field](std::size_t index) { return fields_[field].read(&expected_[index * stride_]); },
            [this, field](std::size_t index) { return fields_[field].read(&actual_[index * stride_]); },
            [this, field](double wanted, double found) { return bounds_[field].accept(wanted, found); },
            [this, field](std::size_t index) { return is_unwritten(index, field); }};
  }

  MismatchMap map_of(const std::vector<bool>& wrong) const {
    MismatchMapper mapper(output_.buffer->name, output_.count, row_length(*output_.buffer, case_));
    for (std::size_t index = 0; index < output_.count; ++index) {
      if (wrong[index]) mapper.add(index, is_unwritten(index, 0));
    }
    MismatchMap map = mapper.finish();
    // The thumbnails hold the expected answer, which must not be stored for a hidden case.
    if (output_.type.name == "uchar4" && map.is_matrix && map.rows * map.columns == output_.count &&
        !case_.hidden)
      map.images = compare_images({expected_, actual_, map.columns, map.rows}, wrong);
    return map;
  }

  std::string name_of_value(std::size_t index, const Field& field) const {
    if (is_reference_) return output_.buffer->name + field.path;
    if (output_.buffer != nullptr) return fmt::format("{}[{}]{}", output_.buffer->name, index, field.path);
    return field.path.empty() ? "the return value"
                              : fmt::format("the return value's {}", field.path.substr(1));
  }

  Finding describe(std::size_t index, std::size_t differing, std::size_t compared) const {
    const std::size_t field = first_wrong_field(index, index + 1);
    const bool unwritten = is_unwritten(index, field);
    Finding finding = with_reader(fields_[field], [&](auto read) {
      const auto wanted = read(&expected_[index * stride_]);
      const auto found = read(&actual_[index * stride_]);
      return Finding{FindingKind::wrong_answer,
                     fmt::format("{} is {}{}, expected {}{}", name_of_value(index, fields_[field]), found,
                                 unwritten ? " (never written)" : "", wanted,
                                 bounds_[field].text(static_cast<double>(wanted))),
                     hint_for(wanted, found, unwritten, index, differing, compared)};
    });
    if (output_.buffer == nullptr) return finding;
    finding.buffer = output_.buffer->name;
    if (is_reference_) return finding;
    finding.message += fmt::format("; {} of {} differ{}", differing,
                                   count_of(compared, output_.buffer->where ? "compared element" : "element"),
                                   differing == 1 ? "s" : "");
    finding.index = index;
    return finding;
  }

  const Output& output_;
  bool is_reference_;  // a lone value, which is named without an index
  const Case& case_;
  const std::vector<Field>& fields_;
  std::size_t stride_;
  std::string_view expected_;
  std::string_view actual_;
  std::vector<Bounds> bounds_;  // by field
};

}  // namespace

Comparison compare_answers(const EntryShape& shape, const Task& task, const Case& test_case,
                           std::string_view expected, std::string_view actual) {
  const CaseLayout layout = lay_out(task, test_case);
  Variables variables = test_case.sizes;
  if (shape.entry.returns) {
    for (const Field& field : shape.entry.returns->fields)
      variables[where_result_name + field.path] = field.read(&expected[layout.outputs.back().offset]);
  }
  Comparison comparison;
  for (const Output& output : layout.outputs) {
    const Tolerance& tolerance = output.buffer != nullptr ? output.buffer->tolerance : task.result_tolerance;
    const bool is_reference =
        output.buffer != nullptr &&
        std::ranges::any_of(shape.entry.parameters, [&](const Parameter& parameter) {
          return parameter.name == output.buffer->name && parameter.passing == Passing::reference;
        });
    OutputComparison(output, is_reference, tolerance, test_case, expected, actual)
        .add_to(comparison, variables);
  }
  return comparison;
}

}  // namespace warpgrade
