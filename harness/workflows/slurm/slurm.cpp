#include "workflows/slurm/slurm.hpp"

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/process.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// With this process's environment, which sbatch hands on to the job.
ProcessResult run_slurm_command(std::vector<std::string> words) {
  const std::optional<fs::path> program = find_on_path(words.front());
  if (!program)
    throw InputError(fmt::format("there is no {} on PATH; run this on a machine that submits to the cluster",
                                 words.front()));
  TrustedCommand command{*program, {words.begin() + 1, words.end()}};
  // This machine's TMPDIR may not exist on a node, and squeue's own variables would hide jobs from it.
  std::erase_if(command.environment, [](const auto& variable) {
    return variable.first == "TMPDIR" || variable.first.starts_with("SQUEUE_");
  });
  return run_trusted(command);
}

}  // namespace

std::string submit_to_slurm(const SlurmSite& site, const SlurmJob& job) {
  const fs::path folder = fs::absolute(job.folder);
  fs::create_directories(folder / "logs");
  publish_file(folder / "job.sh", "#!/bin/sh\nexec \"$@\"\n");
  std::vector<std::string> words = {"sbatch",           "--parsable", "--requeue",
                                    "--propagate=NONE", "--nodes=1",  "--ntasks=1"};
  const std::string& partition =
      job.uses_gpu && !site.gpu_partition.empty() ? site.gpu_partition : site.partition;
  for (const auto& [flag, value] : {std::pair("--cpus-per-task=", std::to_string(job.cores)),
                                    {"--partition=", partition},
                                    {"--account=", site.account},
                                    {"--gres=", job.uses_gpu ? site.gres : ""},
                                    {"--dependency=afterany:", job.after}}) {
    if (!value.empty()) words.push_back(flag + value);
  }
  words.insert(words.end(), site.options.begin(), site.options.end());
  words.insert(
      words.end(),
      {"--job-name=" + job.name, fmt::format("--array=0-{}", job.parts - 1), "--chdir=" + folder.string(),
       "--output=" + replace_all(folder.string(), "%", "%%") + "/logs/%A_%a.log", folder / "job.sh"});
  words.insert(words.end(), job.command.begin(), job.command.end());
  const ProcessResult result = run_slurm_command(std::move(words));
  if (!result.succeeded())
    throw InputError(fmt::format("Slurm refuses the {} job: {}{}", job.uses_gpu ? "GPU" : "CPU",
                                 failure_text(result),
                                 job.uses_gpu ? fmt::format("\n{}", gpu_node_remedy) : ""));
  std::string id = result.standard_output.substr(0, result.standard_output.find_first_of(";\n"));
  if (!is_digits(id)) throw InputError("sbatch has submitted no job: " + failure_text(result));
  return id;
}

std::vector<std::string> slurm_queue(const std::string& name) {
  const ProcessResult result =
      run_slurm_command({"squeue", "--all", "--array", "--noheader", "--format=%T (%r)", "--name=" + name});
  if (!result.succeeded()) throw GraderFault("cannot read Slurm's queue: " + failure_text(result));
  std::vector<std::string> states = split(replace_all(result.standard_output, " (None)", ""), '\n');
  std::erase(states, "");
  return states;
}

void cancel_slurm_jobs(const std::string& name) {
  const ProcessResult result = run_slurm_command({"scancel", "--name=" + name});
  if (!result.succeeded()) throw GraderFault("cannot cancel the earlier jobs: " + failure_text(result));
}

std::string slurm_name_for(const fs::path& folder) {
  constexpr std::size_t letters = 12;
  return "warpgrade-" + Digest("slurm job 1")
                            .add("folder", fs::weakly_canonical(fs::absolute(folder)).string())
                            .hex()
                            .substr(0, letters);
}

std::string latest_slurm_log(const fs::path& folder) {
  constexpr std::size_t most_bytes = 4000;
  std::map<fs::file_time_type, fs::path> logs;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder / "logs", error)) {
    if (entry.file_size() > 0) logs[entry.last_write_time()] = entry.path();
  }
  const std::string text = logs.empty() ? "" : read_file(logs.rbegin()->second);
  return std::string(trim(text.substr(text.size() - std::min(text.size(), most_bytes))));
}

}  // namespace warpgrade
