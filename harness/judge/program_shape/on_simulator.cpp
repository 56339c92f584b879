// Runs a whole program on the simulator.
#include "judge/backends/simulator/simulation.hpp"
#include "judge/program_shape/input.hpp"

namespace warpgrade {

Simulation simulate_shape(const ProgramShape& shape, const CaseToSimulate& run, const SimulatorJob& job) {
  const ProgramFolder folder(shape, run.task, run.test_case);
  Command driver;
  folder.give_input(driver);
  Simulation simulation = simulate(run.confinement, run.build, job, std::move(driver), -1);
  if (!simulation.report.stopped && job.sampling != Sampling::at_once)
    folder.take_answer(simulation.execution);
  return simulation;
}

}  // namespace warpgrade
