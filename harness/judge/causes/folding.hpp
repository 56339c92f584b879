// One cause, one message: folds the findings of all cases so that each mistake is told once, cause first.
#pragma once

#include "evidence/evidence.hpp"
#include "task/task.hpp"

namespace warpgrade {

// The note of a related line at which the same slip shows again.
inline constexpr const char* same_fault_note = "the same fault shows here";

// Whether some line is named by both, as their own or as a related one.
bool share_a_line(const Finding& first, const Finding& second);

// Whether `stray` is a kernel's out-of-bounds access, and `other` a race or an undefined value that likely
// comes from it. Threads that lack a guard also run into other threads' elements, and into unwritten ones.
bool follows_from_stray_access(const Finding& stray, const Finding& other);

// Whether the finding is gone from its own case once the cause is forgiven. Verdicts on the submission as a
// whole, such as a missed rule, do not come from a run and are never effects.
bool vanishes(const Finding& finding, const Cause& cause);

// Folds repeats, and then the findings that one slip gives on several lines into the first of them, whose
// `related` gains their lines. It needs no experiment, so it serves a single run as well.
std::vector<Finding> fold_same_slip(const std::vector<Finding>& findings);

// The same for a graded submission. One wrong-answer is left of each output. If the evidence has a cause,
// that finding comes first, says what it explains, and holds as effects the findings that vanish with it.
std::vector<Finding> fold_findings(std::vector<Finding> findings, const Task& task, const Evidence& evidence);

}  // namespace warpgrade
