// Words the finding of a rule that is not met.
#pragma once

#include "task/formula.hpp"

namespace warpgrade {

// Where the part that fails compares one counter with a bound, the first line says so in plain words. The
// last line gives the condition as the task states it, with the values of its variables.
std::string unmet_rule_message(const std::string& criterion, const Formula& condition,
                               const Variables& variables);

}  // namespace warpgrade
