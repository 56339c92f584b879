// The command line's side of grading on a Slurm cluster.
#pragma once

#include "cli/subcommand.hpp"
#include "workflows/slurm/dispatch.hpp"

namespace warpgrade::cli {

struct ClusterOptions {
  bool is_used = false;
  SlurmSite site;
  bool takes_over = false;
};

std::vector<Flag> cluster_flags(ClusterOptions& options, const std::string& purpose);
// Throws InputError if a flag for the cluster is given without --slurm.
void check_cluster_flags(const ClusterOptions& options);

// One step or, with `waits`, all of them.
DispatchState grade_on_cluster(Gradebook& gradebook, const Task& task, const Options& options,
                               const ClusterOptions& cluster, bool fresh, bool waits);

// Runs `warpgrade doctor` on a CPU node and on a GPU node.
Exit doctor_on_cluster(const Options& options, const SlurmSite& site);

}  // namespace warpgrade::cli
