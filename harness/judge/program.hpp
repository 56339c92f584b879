// Runs a program that belongs to no task on the simulator.
#pragma once

#include "evidence/workload.hpp"
#include "judge/assessor.hpp"

namespace warpgrade {

struct ProgramRun {
  std::vector<Finding> findings;
  std::optional<int> exit_code;  // if it came to an end of its own
  ProcessResult process;
  Profile profile;
  bool skipped_blocks = false;  // so it was not checked whole, and has no exit code
  Workload workload;            // if the settings ask for it
};

struct ProgramSettings {
  std::uint64_t instructions = 0;  // the budget
  unsigned threads = 1;
  bool records_workload = false;  // for an estimate; build it with code for `profiled_architecture`
  unsigned devices = 1;
};

// `driver` holds its arguments, scratch folder and input. A failure of the grader is a finding.
ProgramRun run_program(const Machine& machine, const BuildRequest& request, Command driver,
                       const ProgramSettings& settings);

}  // namespace warpgrade
