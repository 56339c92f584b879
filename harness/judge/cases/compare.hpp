// Compares an answer with the reference's, within the task's tolerances.
#pragma once

#include "evidence/evidence.hpp"
#include "task/task.hpp"

namespace warpgrade {

struct Comparison {
  std::uint64_t differing = 0;    // values
  std::vector<Finding> findings;  // a wrong-answer for each output that differs
  std::vector<MismatchMap> mismatches;
};

Comparison compare_answers(const Task& task, const Case& test_case, std::string_view expected,
                           std::string_view actual);

// Those of a program's output that are compared.
std::vector<double> numbers_in(std::string_view printed);

}  // namespace warpgrade
