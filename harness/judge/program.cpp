#include "judge/program.hpp"

#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "judge/causes/folding.hpp"
#include "judge/compile/needs.hpp"
#include "judge/estimate/workload_estimate.hpp"
#include "system/errors.hpp"

namespace warpgrade {
namespace {

FittedBuild build_program(const Machine& machine, const BuildRequest& request,
                          const ProgramSettings& settings) {
  const std::vector<unsigned> choices =
      settings.architectures.empty() ? std::vector{request.architecture} : settings.architectures;
  FittedBuild fitted = build_for_any_of(choices, machine.toolkit, machine.confinement, request);
  const ArchitectureNeed& need = fitted.need;
  if (need.architecture != choices.front() && settings.on_note)
    settings.on_note(
        fmt::format("the program is built for sm_{}, because of {}", need.architecture, need.feature));
  return fitted;
}

}  // namespace

ProgramRun run_program(const Machine& machine, const BuildRequest& request, Command driver,
                       const ProgramSettings& settings) {
  ProgramRun run;
  const std::vector<NotebookCell> cells = notebook_cells_in(request.sources);
  try {
    const auto [build, need] = build_program(machine, request, settings);
    run.findings = build.findings;
    place_in_notebooks(run.findings, cells);
    if (!build.succeeded) return run;
    // Headers from include folders are the user's own code too.
    Sources sources = request.sources;
    sources.insert(request.headers.begin(), request.headers.end());
    SimulatorJob job = job_for(build, sources);
    job.architecture = need.architecture;
    job.limits = {.instructions = settings.instructions,
                  .host_seconds = 60,
                  .memory_mb = 8192,
                  .device_memory_mb = settings.device_memory_mb};
    job.memory_advice = "--device-memory MB gives the simulated device more.";
    job.progress_file = settings.progress_file;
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
