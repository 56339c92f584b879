// Finds the cause of wrong answers by experiment: the cases run again with one diagnosed fault forgiven.
#pragma once

#include <functional>

#include "evidence/evidence.hpp"
#include "task/task.hpp"

namespace warpgrade {

struct CauseExperiments {
  // Runs one case on the simulator with the fault forgiven.
  std::function<CaseRun(const Fix&, const Case&)> run;
  // Whether the right answers of such runs are the kernels' work, and too large to be right by chance.
  std::function<bool(const Cause&)> is_real_work;
};

// The fix that makes the most cases right, if one makes some wrong case right, no right case wrong, and
// leaves at least half of them right. If all are right in spite of a race, the fix that removes that race.
// Otherwise it runs nothing unless a case is wrong beside a fault that can be forgiven.
std::optional<Cause> find_cause(const Task& task, const Evidence& evidence,
                                const CauseExperiments& experiments);

// Whether the case is wrong as it stands, and right once the cause is forgiven.
bool is_explained(const Evidence& evidence, const std::string& case_name);

}  // namespace warpgrade
