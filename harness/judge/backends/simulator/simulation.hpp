// One run on the simulator: two sandboxes, for the simulator and for the student's host code, joined by a
// socket.
#pragma once

#include "judge/backends/backend.hpp"
#include "judge/cases/execution.hpp"

namespace warpgrade {

struct EntryShape;
struct ProgramShape;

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

struct CaseToSimulate {
  const Confinement& confinement;
  const Task& task;
  const Case& test_case;
  const Build& build;
};

// The part of simulate_case() that depends on the shape: they give the input, and take the answer.
Simulation simulate_shape(const EntryShape& shape, const CaseToSimulate& run, SimulatorJob job);
Simulation simulate_shape(const ProgramShape& shape, const CaseToSimulate& run, const SimulatorJob& job);

Simulation simulate_case(const Confinement& confinement, const Task& task, const Case& test_case,
                         const BuiltSubmission& submission, Experiment experiment = Experiment::none);

}  // namespace warpgrade
