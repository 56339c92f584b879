// The versions that stored evidence carries, so that a later warpgrade knows what it can still trust.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "evidence/counters.hpp"

namespace warpgrade {

// Of the JSON. Raise it when a key changes its meaning; a new key needs no new format.
inline constexpr unsigned evidence_format = 2;

// Raise it when the same submission and task could give other findings, outcomes, counters or points: a new
// checker, a newly supported call, a fix in the simulator. `grade` and `regrade` then renew older evidence.
inline constexpr unsigned current_judge_revision = 3;

// The JSON leaves out a counter that is zero. So that this is not mistaken for a counter that did not exist
// yet, evidence lists the names of those that were counted.
std::vector<std::string> counted_names(const std::set<Counter>& uncounted);
std::set<Counter> uncounted_by(const std::vector<std::string>& counted);
// Format 1 has no such list.
std::vector<std::string> counted_in_format_1();

}  // namespace warpgrade
