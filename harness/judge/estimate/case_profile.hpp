// Runs a sample of a timed case on the simulator, for its workload.
#pragma once

#include "evidence/workload.hpp"
#include "judge/backends/backend.hpp"

namespace warpgrade {

struct CaseProfile {
  Workload workload;
  // If even one block is too long: `workload` is that of a case whose large sizes are halved this often, and
  // `smaller` that of one more halving.
  unsigned halvings = 0;
  Workload smaller;
  std::string obstacle;  // as in CaseEstimate
  bool is_own_fault = false;
};

// The inputs are the same with and without the course's secret seed. Throws GraderFault.
CaseProfile profile_case(const Confinement& confinement, const Task& task, const Case& test_case,
                         const BuiltSubmission& submission);

}  // namespace warpgrade
