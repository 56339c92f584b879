// One run on the simulator: two sandboxes, for the simulator and for the student's host code, joined by a
// socket.
#pragma once

#include "judge/cases/execution.hpp"

namespace warpgrade {

struct Simulation {
  Execution execution;
  SimulatorReport report;
};

// What a job takes from a build.
SimulatorJob job_for(const Build& build, const Sources& sources);

// `driver` holds what is particular to this run: scratch folder, input and, for a whole program, its
// arguments. `data_file` is negative for a whole program. The answer is left to the caller.
Simulation simulate(const Confinement& confinement, const Build& build, const SimulatorJob& job,
                    Command driver, int data_file);

Simulation simulate_case(const Confinement& confinement, const Task& task, const Case& test_case,
                         const Build& build, const Sources& sources,
                         Experiment experiment = Experiment::none);

}  // namespace warpgrade
