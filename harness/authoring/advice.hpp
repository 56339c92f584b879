// What makes a working task unfair or too lenient. Each function gives its warnings, as sentences.
#pragma once

#include "evidence/evidence.hpp"
#include "task/task.hpp"

namespace warpgrade {

using Warnings = std::vector<std::string>;

// What the spec alone shows.
Warnings advise_on_spec(const Task& task);
// The part of that which is about files of the course's that look like a solution.
Warnings advise_on_support(const Task& task);

// Tries plainly wrong answers against the case's tolerances.
Warnings advise_on_tolerances(const Task& task, const Case& test_case, const std::string& expected);

// Rules and times that the reference only just meets.
Warnings advise_on_thresholds(const Task& task, const Evidence& reference);

// Thresholds that are scored from an estimate, and lie within the model's error of this submission's.
Warnings advise_on_estimates(const Task& task, const std::string& name, const Evidence& evidence);

// Whether the instruction budget leaves room for a naive solution, judged by the reference's counters.
Warnings advise_on_budget(const Task& task, const Case& test_case, const Counters& reference);
// The same, judged by the cases on which an example is right.
Warnings advise_on_example(const Task& task, const std::string& name, const Evidence& evidence);

}  // namespace warpgrade
