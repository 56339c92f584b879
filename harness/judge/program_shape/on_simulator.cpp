// Runs a whole program on the simulator.
#include "judge/backends/simulator/simulation.hpp"
#include "judge/program_shape/input.hpp"

namespace warpgrade {

Simulation simulate_shape(const ProgramShape& /*shape*/, const CaseToSimulate& run, const SimulatorJob& job) {
  const TempFolder scratch;
  Command driver{.scratch = scratch.path()};
  const Descriptor input = give_input(expand_input(run.task, run.test_case), driver);
  Simulation simulation = simulate(run.confinement, run.build, job, std::move(driver), -1);
  Execution& execution = simulation.execution;
  if (simulation.report.stopped) return simulation;
  if (execution.process.succeeded()) {
    execution.answer = execution.process.standard_output;
  } else {
    execution.findings.push_back(explain_ending(execution.process, false));
  }
  return simulation;
}

}  // namespace warpgrade
