// Finds the student's line for a finding that the course's own code has led to.
#pragma once

#include "evidence/evidence.hpp"
#include "protocol/job.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Moves a finding inside one of the course's kernels to its launch. A device's call stack ends at the kernel,
// so the launch is looked up in the profile.
void point_at_launches(const SimulatorJob& job, SimulatorReport& report);

// For a kernel alone, or work that the course's driver runs. If the student's kernels write to global memory
// on one line alone, that is where the answer comes from.
void point_at_only_store(const Sources& sources, CaseRun& run);

// For a function that launches one kernel. If nearly all that it stores comes from one line, so do the wrong
// elements.
void point_at_main_store(const Sources& sources, CaseRun& run);

}  // namespace warpgrade
