// What students may see of hidden cases: that they fail, with the kind, the line and the hint.
#pragma once

#include "judge/scoring/result.hpp"

namespace warpgrade {

// Without the hidden cases' sizes, data, counters and output.
Result without_hidden_details(Result result);

}  // namespace warpgrade
