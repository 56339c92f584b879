// Tells staff what went wrong with a mark: its causes, why it is zero, and whether a person should look at
// it.
#pragma once

#include "course/marks/mark.hpp"

namespace warpgrade {

// The index of the first error or warning of each kind among the result's findings. Effects are folded under
// their causes and so are not counted, and the grader's own failures are not the student's mistakes.
std::vector<std::size_t> causes_in(const Result& result);

// For a mark of zero: whatever took the last points away, or the lead finding if the attempt earned none.
std::string cause_of_zero(const Mark& mark);

// Why staff should look at the mark before they release it. Empty if they need not.
std::vector<std::string> follow_up_reasons(const Mark& mark, const TaskPolicy& policy);

}  // namespace warpgrade
