#include "judge/causes/patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <fmt/format.h>

namespace warpgrade {
namespace {

// With fewer wrong values than this, a shift, a transposition or a factor could fit by chance.
constexpr std::size_t fewest_telling = 8;
// The outputs of timed cases are far larger, and looking at each element several times would take seconds.
constexpr std::size_t largest_output = 1 << 22;
constexpr std::size_t warp_threads = 32;
constexpr std::size_t largest_block = 1024;
constexpr std::size_t smallest_tile = 4;
constexpr std::size_t largest_tile = 128;

// A vector is a matrix of one row.
class Mismatches {
 public:
  explicit Mismatches(const WrongOutput& given)
      : output(given),
        columns(given.columns > 0 && given.count % given.columns == 0 ? given.columns : given.count),
        rows(given.count / columns),
        wrong_(given.count) {
    for (std::size_t index = 0; index < output.count; ++index)
      wrong_[index] = !output.accepts(output.expected(index), output.actual(index));
    wrong_count = wrong_within(rows, columns);
  }

  bool is_wrong(std::size_t index) const { return wrong_[index]; }

  // In the first `height` rows and `width` columns.
  std::size_t wrong_within(std::size_t height, std::size_t width) const {
    std::size_t count = 0;
    for (std::size_t row = 0; row < height; ++row) {
      for (std::size_t column = 0; column < width; ++column) count += wrong_[row * columns + column] ? 1 : 0;
    }
    return count;
  }

  // Whether that corner is right and the rest is wrong, but for the few values that are right by chance.
  bool is_only_right_within(std::size_t height, std::size_t width) const {
    return wrong_within(height, width) == 0 && 4 * wrong_count >= 3 * (output.count - height * width);
  }

  // How many elements from the start, `step` apart, are right.
  std::size_t right_run(std::size_t step, std::size_t most) const {
    std::size_t length = 0;
    while (length < most && !wrong_[length * step]) ++length;
    return length;
  }

  // Whether the element at `target(i)` holds what belongs at i, for each i in [first, end).
  template <typename Target>
  bool is_moved(std::size_t first, std::size_t end, Target target) const {
    for (std::size_t index = first; index < end; ++index) {
      if (!output.accepts(output.expected(index), output.actual(target(index)))) return false;
    }
    return wrong_count >= fewest_telling;
  }

  const WrongOutput& output;
  const std::size_t columns;
  const std::size_t rows;
  std::size_t wrong_count = 0;

 private:
  std::vector<bool> wrong_;
};

using Description = std::optional<std::string>;

Description find_transposition(const Mismatches& found) {
  const auto transposed = [&](std::size_t index) {
    return index % found.columns * found.rows + index / found.columns;
  };
  return found.is_moved(0, found.output.count, transposed) ? Description("the result is transposed")
                                                           : std::nullopt;
}

Description find_shift(const Mismatches& found) {
  const std::size_t count = found.output.count;
  for (const std::size_t step : {std::size_t{1}, found.columns}) {
    if (2 * step > count) break;
    const char* unit = step == 1 ? "element" : "row";
    if (found.is_moved(0, count - step, [&](std::size_t index) { return index + step; }))
      return fmt::format("each value is one {} too late", unit);
    if (found.is_moved(step, count, [&](std::size_t index) { return index - step; }))
      return fmt::format("each value is one {} too early", unit);
  }
  return std::nullopt;
}

Description find_factor(const Mismatches& found) {
  const WrongOutput& output = found.output;
  std::size_t largest = 0;
  bool varies = false;
  for (std::size_t index = 0; index < output.count; ++index) {
    if (std::abs(output.expected(index)) > std::abs(output.expected(largest))) largest = index;
    varies |= output.expected(index) != output.expected(0);
  }
  const double factor = output.actual(largest) / output.expected(largest);
  if (!varies || found.wrong_count < fewest_telling || !std::isnormal(factor)) return std::nullopt;
  // Scaling in single precision rounds, even where the task allows no error.
  constexpr double rounding = 1e-6;
  for (std::size_t index = 0; index < output.count; ++index) {
    const double wanted = output.expected(index);
    const double unscaled = output.actual(index) / factor;
    if (!output.accepts(wanted, unscaled) && !(std::abs(unscaled - wanted) <= rounding * std::abs(wanted)))
      return std::nullopt;
  }
  return fmt::format("each value is {:.4g} times the right one", factor);
}

Description find_first_block(const Mismatches& found) {
  // A right run may go on a little by chance, so it is rounded down to a size that blocks have.
  const std::size_t unit = found.rows == 1 ? warp_threads : smallest_tile;
  const auto side = [&](std::size_t step, std::size_t length) {
    const std::size_t run = found.right_run(step, length);
    return run == length ? run : run / unit * unit;
  };
  const std::size_t width = side(1, found.columns);
  const std::size_t height = side(found.columns, found.rows);
  const std::size_t area = width * height;
  if (area == 0 || area > largest_block || 2 * area > found.output.count ||
      !found.is_only_right_within(height, width)) {
    return std::nullopt;
  }
  return found.rows == 1 ? fmt::format("only the first {} are right", width)
                         : fmt::format("only the first {} rows by {} columns are right", height, width);
}

Description find_ragged_edge(const Mismatches& found) {
  if (found.rows == 1) {
    const std::size_t right = found.right_run(1, found.columns);
    const std::size_t rest = found.columns - right;
    if (rest >= std::min(right, largest_block) || !found.is_only_right_within(1, right)) return std::nullopt;
    return rest == 1 ? "only the last element is wrong" : fmt::format("only the last {} are wrong", rest);
  }
  for (std::size_t tile = smallest_tile; tile <= largest_tile; tile *= 2) {
    const std::size_t height = found.rows / tile * tile;
    const std::size_t width = found.columns / tile * tile;
    if (height * width > 0 && found.is_only_right_within(height, width))
      return "only the last, partial tiles are wrong";
    if (height > 0 && found.is_only_right_within(height, found.columns))
      return "only the rows past the last whole tile are wrong";
    if (width > 0 && found.is_only_right_within(found.rows, width))
      return "only the columns past the last whole tile are wrong";
  }
  return std::nullopt;
}

Description find_unwritten(const Mismatches& found) {
  for (std::size_t index = 0; index < found.output.count; ++index) {
    if (found.is_wrong(index) && !found.output.is_unwritten(index)) return std::nullopt;
  }
  return found.wrong_count == found.output.count ? "nothing is written" : "all that is written is right";
}

struct PatternFinder {
  AnswerPattern pattern;
  Description (*find)(const Mismatches&);
  const char* hint;
};

// The more a pattern says about the mistake, the earlier it comes.
constexpr auto finders = std::to_array<PatternFinder>({
    {AnswerPattern::transposed, find_transposition,
     "Rows and columns are swapped. In row-major order an element is at row * columns + column."},
    {AnswerPattern::shifted, find_shift,
     "An index is off by one. Check where each loop starts, and each + 1 or - 1 in an index."},
    {AnswerPattern::scaled, find_factor,
     "The values are scaled. Look for a missing or extra factor, or for work that is done more than once."},
    {AnswerPattern::first_block_only, find_first_block,
     "Only the first block or grid seems to count. Use blockIdx in the index, and launch enough blocks or "
     "let "
     "each thread loop."},
    {AnswerPattern::ragged_edge, find_ragged_edge,
     "Only the ragged edge is wrong. Check the last, partial block or chunk: round sizes up, not down."},
    {AnswerPattern::never_written, find_unwritten,
     "Nothing has written this element. Check that the grid, the loops and the copies reach all of the data, "
     "and that each launch succeeds."},
});

}  // namespace

void name_pattern(const WrongOutput& output, Finding& finding) {
  if (output.count == 0 || output.count > largest_output) return;
  const Mismatches found(output);
  if (found.wrong_count == 0) return;
  for (const PatternFinder& finder : finders) {
    const Description description = finder.find(found);
    if (!description) continue;
    finding.pattern = finder.pattern;
    finding.message += "; " + *description;
    finding.hint = finder.hint;
    return;
  }
}

}  // namespace warpgrade
