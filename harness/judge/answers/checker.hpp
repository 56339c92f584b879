// Runs a task's own checker, which follows the output validators of the Kattis package format:
//   checker INPUT ANSWER FEEDBACK_DIR < OUTPUT
#pragma once

#include "system/sandbox/sandbox.hpp"
#include "task/task.hpp"

namespace warpgrade {

struct CheckerVerdict {
  std::optional<Finding> finding;  // a wrong-answer or a grader-fault; nothing if the answer is right
  std::string notes;               // judgemessage.txt, which is for staff
};

// `variant` says which inputs of a timed case the answers are to.
CheckerVerdict run_checker(const Confinement& confinement, const Task& task, const Case& test_case,
                           std::string_view expected, std::string_view actual, unsigned variant);

}  // namespace warpgrade
