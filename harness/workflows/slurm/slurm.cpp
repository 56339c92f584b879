#include "workflows/slurm/slurm.hpp"

#include <algorithm>
#include <map>
#include <regex>

#include <fmt/format.h>

#include "system/process.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using Words = std::vector<std::string>;

// With this process's environment, which sbatch hands on to the job.
ProcessResult run_slurm_command(const std::string& name, Words arguments, const std::string& cluster = "") {
  const std::optional<fs::path> program = find_on_path(name);
  if (!program)
    throw InputError(
        fmt::format("there is no {} on PATH; run this on a machine that submits to the cluster", name));
  if (!cluster.empty()) arguments.insert(arguments.begin(), "--clusters=" + cluster);
  TrustedCommand command{*program, std::move(arguments)};
  // This machine's TMPDIR may not exist on a node, and the others would hide jobs or make a command wait.
  std::erase_if(command.environment, [](const auto& variable) {
    const std::string& key = variable.first;
    return key == "TMPDIR" || key == "SBATCH_WAIT" || key.starts_with("SQUEUE_") ||
           key.starts_with("SCANCEL_");
  });
  return run_trusted(command);
}

// Removes an option in each of its spellings ("--array=V", "-aV", or V as the next word), and gives its last
// value.
std::optional<std::string> take_option(Words& words, const std::string& letter, const Words& names) {
  std::optional<std::string> value;
  Words others;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    const bool is_named = std::ranges::count(names, word->substr(0, equals)) > 0;
    if (!is_named && !word->starts_with(letter)) {
      others.push_back(*word);
    } else if (is_named ? equals != std::string::npos : *word != letter) {
      value = word->substr(is_named ? equals + 1 : letter.size());
    } else if (word + 1 != words.end()) {
      value = *++word;
    }
  }
  words = std::move(others);
  return value;
}

// The indices of an array are warpgrade's to choose, so the user's --array only sets limits.
struct UserOptions {
  Words words;
  unsigned most_parts = 0;  // 0 if any
  std::string throttle;     // "%4" for four parts at a time
};

UserOptions user_options(const SlurmSite& site, bool uses_gpu) {
  UserOptions options{site.options};
  const Words& own = uses_gpu ? site.gpu_options : site.cpu_options;
  options.words.insert(options.words.end(), own.begin(), own.end());
  std::erase(options.words, "");
  const std::optional<std::string> array = take_option(options.words, "-a", {"--array"});
  if (!array) return options;
  static const std::regex form(R"((?:(\d{1,9})(?:-(\d{1,9}))?)?(%\d+)?)");
  std::smatch parts;
  if (!std::regex_match(*array, parts, form) ||
      (parts[2].matched && std::stoi(parts[2]) < std::stoi(parts[1]))) {
    throw InputError(fmt::format(
        "--array={} is not understood; write --array=1-20 for at most 20 jobs, or --array=%4 for 4 at a time",
        *array));
  }
  if (parts[1].matched)
    options.most_parts = parts[2].matched ? std::stoi(parts[2]) - std::stoi(parts[1]) + 1 : 1;
  options.throttle = parts[3];
  return options;
}

Words sbatch_arguments(const SlurmSite& site, const SlurmJob& job, const fs::path& folder) {
  // Without --export, a site's SBATCH_EXPORT=NONE would take the compiler off the job's PATH.
  Words words = {"--parsable", "--requeue", "--export=ALL", "--propagate=NONE", "--nodes=1", "--ntasks=1"};
  const std::string& partition =
      job.uses_gpu && !site.gpu_partition.empty() ? site.gpu_partition : site.partition;
  for (const auto& [flag, value] : {std::pair("--cpus-per-task=", std::to_string(job.cores)),
                                    {"--partition=", partition},
                                    {"--account=", site.account},
                                    {"--gres=", job.uses_gpu ? site.gres : ""},
                                    {"--dependency=afterany:", job.after.number}}) {
    if (!value.empty()) words.push_back(flag + value);
  }
  const UserOptions user = user_options(site, job.uses_gpu);
  words.insert(words.end(), user.words.begin(), user.words.end());
  // Given several clusters, Slurm picks one for each job, and a job's number means nothing on another.
  if (!job.after.cluster.empty()) words.push_back("--clusters=" + job.after.cluster);
  words.insert(
      words.end(),
      {"--job-name=" + job.name, fmt::format("--array=0-{}{}", job.parts - 1, user.throttle),
       "--chdir=" + folder.string(),
       "--output=" + replace_all(folder.string(), "%", "%%") + "/logs/%A_%a.log", folder / "job.sh"});
  words.insert(words.end(), job.command.begin(), job.command.end());
  return words;
}

// As in QOSMaxSubmitJobPerUserLimit and AssocGrpSubmitJobsLimit; the last is for MaxArraySize.
bool refuses_number_of_jobs(const std::string& refusal) {
  return contains(refusal, "MaxSubmit") || contains(refusal, "GrpSubmit") ||
         contains(refusal, "Invalid job array specification");
}

}  // namespace

SlurmJobId submit_to_slurm(const SlurmSite& site, const SlurmJob& job) {
  const fs::path folder = fs::absolute(job.folder);
  fs::create_directories(folder / "logs");
  publish_file(folder / "job.sh", "#!/bin/sh\nexec \"$@\"\n");
  const ProcessResult result = run_slurm_command("sbatch", sbatch_arguments(site, job, folder));
  if (!result.succeeded()) {
    const std::string refusal =
        fmt::format("Slurm refuses the {} job: {}", job.uses_gpu ? "GPU" : "CPU", failure_text(result));
    if (refuses_number_of_jobs(refusal)) throw TooManyJobs(refusal);
    throw InputError(job.uses_gpu ? fmt::format("{}\n{}", refusal, gpu_node_remedy) : refusal);
  }
  static const std::regex answer(R"((\d+)(?:;(\S+))?)");
  std::smatch id;
  const std::string line(trim(line_of(result.standard_output, 1)));
  if (!std::regex_match(line, id, answer))
    throw InputError("sbatch has submitted no job: " + failure_text(result));
  return {id[1], id[2]};
}

unsigned most_array_parts(const SlurmSite& site, bool uses_gpu, unsigned usual) {
  const unsigned most = user_options(site, uses_gpu).most_parts;
  return most > 0 ? most : usual;
}

bool has_separate_clusters(const SlurmSite& site) {
  const auto cluster_of = [&](bool uses_gpu) {
    Words words = user_options(site, uses_gpu).words;
    return take_option(words, "-M", {"--clusters", "--cluster"});
  };
  return cluster_of(false) != cluster_of(true);
}

std::vector<std::string> slurm_queue(const std::string& name, const SlurmClusters& clusters) {
  Words states;
  for (const std::string& cluster : clusters) {
    const ProcessResult result = run_slurm_command(
        "squeue", {"--all", "--array", "--noheader", "--format=%T (%r)", "--name=" + name}, cluster);
    if (!result.succeeded()) throw GraderFault("cannot read Slurm's queue: " + failure_text(result));
    for (const std::string& line : split(replace_all(result.standard_output, " (None)", ""), '\n')) {
      if (!line.empty() && !line.starts_with("CLUSTER:")) states.push_back(line);
    }
  }
  return states;
}

void cancel_slurm_jobs(const std::string& name, const SlurmClusters& clusters) {
  for (const std::string& cluster : clusters) {
    const ProcessResult result = run_slurm_command("scancel", {"--name=" + name}, cluster);
    if (!result.succeeded()) throw GraderFault("cannot cancel the earlier jobs: " + failure_text(result));
  }
}

bool hides_other_users_jobs(const SlurmClusters& clusters) {
  static const std::regex setting(R"(PrivateData *=[^\n]*jobs)", std::regex::icase);
  return !find_on_path("scontrol") || std::ranges::any_of(clusters, [](const std::string& cluster) {
    const ProcessResult result = run_slurm_command("scontrol", {"show", "config"}, cluster);
    return !result.succeeded() || std::regex_search(result.standard_output, setting);
  });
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
