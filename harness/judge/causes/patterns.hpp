// Names the pattern of a wrong output, which points to a kind of mistake where no checker has found one.
#pragma once

#include <functional>

#include "evidence/finding.hpp"

namespace warpgrade {

// One output of one case, as numbers.
struct WrongOutput {
  std::size_t count = 0;
  std::size_t columns = 0;  // of a matrix; 0 for a vector
  std::function<double(std::size_t)> expected;
  std::function<double(std::size_t)> actual;
  // Whether the second value is within the tolerance of the first.
  std::function<bool(double, double)> accepts;
  // Whether the element still holds what fresh memory does.
  std::function<bool(std::size_t)> is_unwritten;
};

// If the output has a pattern, sets it in the wrong-answer finding, adds it to the message and gives its
// hint. Hints hold no sizes or values, since they are shown for hidden cases too.
void name_pattern(const WrongOutput& output, Finding& finding);

}  // namespace warpgrade
