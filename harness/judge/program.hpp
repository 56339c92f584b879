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

// As much as a T4 has. Only what a program touches costs anything.
inline constexpr unsigned default_program_memory_mb = 16384;

struct ProgramSettings {
  std::uint64_t instructions = 0;  // the budget
  unsigned threads = 1;
  bool records_workload = false;  // for an estimate; build it with code for `profiled_architecture`
  unsigned devices = 1;
  unsigned device_memory_mb = default_program_memory_mb;
  // The lowest of these that the program can use is taken. With none, the request's is.
  std::vector<unsigned> architectures;
  int progress_file = -1;
  std::function<void(const std::string&)> on_note;  // may be empty
};

// `driver` holds its arguments, scratch folder and input. A failure of the grader is a finding.
ProgramRun run_program(const Machine& machine, const BuildRequest& request, Command driver,
                       const ProgramSettings& settings);

}  // namespace warpgrade
