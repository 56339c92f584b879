// Turns evidence into points. It is a pure function: it compiles nothing and runs nothing.
#pragma once

#include "judge/scoring/result.hpp"
#include "task/task.hpp"

namespace warpgrade {

Result grade(const Task& task, const Evidence& evidence);

// The cases that have not been run and whose outcome could still change the grade: timed and fallback ones
// among them.
std::vector<const Case*> cases_awaited(const Task& task, const Evidence& evidence);

}  // namespace warpgrade
