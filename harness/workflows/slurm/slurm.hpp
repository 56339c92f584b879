// Slurm's commands. No argument ever passes through a shell.
#pragma once

#include <string>
#include <vector>

#include "system/files.hpp"

namespace warpgrade {

// Where jobs go. Whatever is empty is left to the cluster's defaults.
struct SlurmSite {
  std::string partition;
  std::string gpu_partition;  // `partition` if empty
  std::string account;
  std::string gres = "gpu:1";
  std::vector<std::string> options;  // further ones for sbatch
};

inline constexpr const char* gpu_node_remedy =
    "Name the GPU nodes with --gpu-partition and --gres, or use --backend sim.";

struct SlurmJob {
  std::string name;
  fs::path folder;  // that all nodes see; its logs go to logs/ in there
  std::vector<std::string> command;
  unsigned parts = 1;  // it is an array of this size
  unsigned cores = 1;
  bool uses_gpu = false;
  std::string after;  // the id of a job that must have ended, however it did
};

// Returns the job's id. Throws InputError if Slurm is absent or refuses the job.
std::string submit_to_slurm(const SlurmSite& site, const SlurmJob& job);
// The state of each waiting or running job of that name, as squeue words it. Throws GraderFault.
std::vector<std::string> slurm_queue(const std::string& name);
void cancel_slurm_jobs(const std::string& name);

// The same for the same folder, and different for others.
std::string slurm_name_for(const fs::path& folder);
// The end of the newest log in the folder that says anything.
std::string latest_slurm_log(const fs::path& folder);

}  // namespace warpgrade
