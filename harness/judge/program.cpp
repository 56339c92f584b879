#include "judge/program.hpp"

#include <unistd.h>

#include <algorithm>

#include "evidence/notebook_cells.hpp"
#include "judge/causes/folding.hpp"
#include "judge/estimate/workload_estimate.hpp"
#include "system/errors.hpp"

namespace warpgrade {

ProgramRun run_program(const Machine& machine, const BuildRequest& request, Command driver,
                       const ProgramSettings& settings) {
  ProgramRun run;
  const std::vector<NotebookCell> cells = notebook_cells_in(request.sources);
  try {
    const Build build = build_submission(machine.toolkit, machine.confinement, request);
    run.findings = build.findings;
    place_in_notebooks(run.findings, cells);
    if (!build.succeeded) return run;
    SimulatorJob job = job_for(build, request.sources);
    job.architecture = request.architecture;
    job.limits = {.instructions = settings.instructions,
                  .host_seconds = 60,
                  .memory_mb = 8192,
                  .device_memory_mb = 2048};
    job.threads = settings.threads;
    job.sampling = settings.records_workload ? Sampling::when_long : Sampling::over_budget;
    job.devices = settings.devices;
    job.waits_for_user = driver.standard_input >= 0 && isatty(driver.standard_input) != 0;
    Simulation simulation = simulate(machine.confinement, build, job, std::move(driver), -1);
    run.findings.insert(run.findings.end(), simulation.execution.findings.begin(),
                        simulation.execution.findings.end());
    run.process = std::move(simulation.execution.process);
    run.profile = std::move(simulation.report.profile);
    run.skipped_blocks = simulation.report.skipped_blocks;
    run.workload = decode_workload(simulation.report.workload);
    if (!run.process.succeeded()) add_doubt(run.workload.doubts, EstimateDoubt::unfinished);
    if (!simulation.report.stopped && !run.skipped_blocks) {
      Finding ending = explain_ending(run.process, false);
      if (run.process.ending == Ending::exited) run.exit_code = run.process.code;
      if (!run.exit_code) run.findings.push_back(std::move(ending));
    }
  } catch (const GraderFault& fault) {
    run.findings.push_back({FindingKind::grader_fault, fault.what()});
  }
  run.findings = fold_same_slip(run.findings);
  std::ranges::stable_sort(run.findings, {}, &Finding::severity);
  place_in_notebooks(run.findings, cells);
  return run;
}

}  // namespace warpgrade
