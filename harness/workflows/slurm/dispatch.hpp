// Moves a task's grading on a cluster one step on: collects what has come back, and submits what is left.
// All its state is in files and in Slurm's queue, so anybody can take the next step at any time.
#pragma once

#include "workflows/jobs.hpp"
#include "workflows/slurm/exchange.hpp"
#include "workflows/slurm/slurm.hpp"

namespace warpgrade {

struct DispatchRules {
  SlurmSite site;
  std::vector<std::string> worker;  // the command, up to its --exchange, --round, --parts and --backend
  unsigned cores = 1;
  bool simulates = true;
  bool uses_gpu = true;
  bool fresh = false;
  bool takes_over = false;  // another user's jobs that cannot be seen count as lost
};

struct DispatchState {
  std::size_t unfinished = 0;  // of the distinct submissions
  std::size_t total = 0;
  std::string queue;  // what Slurm has or has just been given
  std::vector<std::string> faults;
  std::vector<std::string> notes;
};

// Throws GraderFault when the same work has been lost three times running.
DispatchState advance_dispatch(Gradebook& gradebook, const Task& task, const DispatchRules& rules);

}  // namespace warpgrade
