// Slurm's commands. No argument ever passes through a shell.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "system/errors.hpp"
#include "system/files.hpp"

namespace warpgrade {

// Where jobs go. Whatever is empty is left to the cluster's defaults.
struct SlurmSite {
  std::string partition;
  std::string gpu_partition;  // `partition` if empty
  std::string account;
  std::string gres = "gpu:1";
  // Further options for sbatch: for all jobs, and after those for one kind alone.
  std::vector<std::string> options;
  std::vector<std::string> cpu_options;
  std::vector<std::string> gpu_options;

  bool operator==(const SlurmSite&) const = default;
};

inline constexpr const char* gpu_node_remedy =
    "Name the GPU nodes with --gpu-partition and --gres, or use --backend sim.";

// Those that have jobs of ours. An empty name is the cluster that Slurm's commands talk to by default.
using SlurmClusters = std::set<std::string>;

struct SlurmJobId {
  std::string number;
  std::string cluster;
};

struct SlurmJob {
  std::string name;
  fs::path folder;  // that all nodes see; its logs go to logs/ in there
  std::vector<std::string> command;
  unsigned parts = 1;  // it is an array of this size
  unsigned cores = 1;
  bool uses_gpu = false;
  SlurmJobId after;  // a job that must have ended, however it did
};

// Slurm would take a smaller array, or this one once other jobs have left the queue.
struct TooManyJobs : InputError {
  using InputError::InputError;
};

// Throws InputError if Slurm is absent or refuses the job.
SlurmJobId submit_to_slurm(const SlurmSite& site, const SlurmJob& job);
// The size of the user's own --array, if there is one, and else `usual`.
unsigned most_array_parts(const SlurmSite& site, bool uses_gpu, unsigned usual);
// Whether the two kinds of job may go to different clusters, so that one cannot wait for the other.
bool has_separate_clusters(const SlurmSite& site);

// The state of each waiting or running job of that name, as squeue words it. Throws GraderFault.
std::vector<std::string> slurm_queue(const std::string& name, const SlurmClusters& clusters);
void cancel_slurm_jobs(const std::string& name, const SlurmClusters& clusters);
// Whether squeue may show users only their own jobs (PrivateData=jobs).
bool hides_other_users_jobs(const SlurmClusters& clusters);

// The same for the same folder, and different for others.
std::string slurm_name_for(const fs::path& folder);
// The end of the newest log in the folder that says anything.
std::string latest_slurm_log(const fs::path& folder);

}  // namespace warpgrade
