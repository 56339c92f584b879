// Judges one submission and stores no grade, doing only the work that an earlier check has not done.
#pragma once

#include "judge/assessor.hpp"
#include "judge/scoring/result.hpp"

namespace warpgrade {

struct CheckRules {
  BackendChoice backend = BackendChoice::automatic;
  bool fresh = false;  // ignores what an earlier check found
  unsigned threads = 1;
  std::string estimated_on;  // the card for estimates of all timed cases; empty for none
};

struct CheckOutcome {
  Evidence evidence;
  Result result;
  std::string gpu_obstacle;  // as Assessor::gpu_obstacle
};

// Throws InputError if the task's reference is broken.
CheckOutcome check_submission(const Task& task, const Sources& sources, const Machine& machine,
                              const CheckRules& rules);

}  // namespace warpgrade
