#include "cli/class/cluster.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/context.hpp"
#include "judge/scoring/result_json.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

std::string own_program() {
  return fs::read_symlink("/proc/self/exe").string();
}

// Often at first, and then seldom enough for a busy controller.
class Polling {
 public:
  void pause() {
    std::this_thread::sleep_for(interval_);
    interval_ = std::min(interval_ * 5 / 4, std::chrono::milliseconds(30'000));
  }

 private:
  std::chrono::milliseconds interval_{500};
};

// A GPU node's doctor is content without a GPU, but staff are not.
Json checks_of_node(const fs::path& folder, bool needs_gpu) {
  Json checks = Json::parse(read_file_if_present(folder / "doctor.json").value_or(""), nullptr, false);
  if (!checks.is_object()) {
    return Json::array(
        {{{"check", "job"},
          {"result", "failed"},
          {"detail", "it left no result: " + printable_line(latest_slurm_log(folder))},
          {"remedy", "The nodes must see warpgrade and the course at the same paths as this machine."}}});
  }
  for (Json& check : checks["checks"]) {
    if (needs_gpu && check["result"] == "absent" &&
        contains(lower_case(check["check"].get<std::string>()), "gpu"))
      check.update(
          {{"result", "failed"}, {"detail", "the job found no NVIDIA GPU"}, {"remedy", gpu_node_remedy}});
  }
  return checks["checks"];
}

}  // namespace

std::vector<Flag> cluster_flags(ClusterOptions& options, const std::string& purpose) {
  return {{"--slurm", &options.is_used, purpose},
          {"--partition", &options.site.partition, "With --slurm: the partition", "NAME"},
          {"--gpu-partition", &options.site.gpu_partition,
           "With --slurm: the partition for GPU jobs, if it is another", "NAME"},
          {"--account", &options.site.account, "With --slurm: the account to charge", "NAME"},
          {"--gres", &options.site.gres, "With --slurm: what a GPU job asks for (default: gpu:1)", "GRES"},
          {"--sbatch", &options.site.options,
           "With --slurm: another option, as in --sbatch=--time=30; may be repeated", "OPTION"},
          {"--cpu-sbatch", &options.site.cpu_options, "The same, for the CPU jobs alone", "OPTION"},
          {"--gpu-sbatch", &options.site.gpu_options, "The same, for the GPU jobs alone", "OPTION"},
          {"--take-over", &options.takes_over,
           "With grade --slurm: submit again what another user's hidden jobs were given"}};
}

void check_cluster_flags(const ClusterOptions& options) {
  if (!options.is_used && (options.site != SlurmSite() || options.takes_over)) {
    throw InputError(
        "--partition, --gpu-partition, --account, --gres, --sbatch, --cpu-sbatch, --gpu-sbatch and "
        "--take-over "
        "go with --slurm");
  }
}

DispatchState grade_on_cluster(Gradebook& gradebook, const Task& task, const Options& options,
                               const ClusterOptions& cluster, bool fresh, bool waits) {
  constexpr unsigned usual_cores = 2;
  DispatchRules rules{cluster.site,
                      {own_program(), "work", fs::canonical(task.folder)},
                      options.jobs > 0 ? options.jobs : usual_cores,
                      options.backend != "gpu",
                      options.backend != "sim",
                      fresh,
                      cluster.takes_over};
  rules.worker.insert(rules.worker.end(),
                      {"-j", std::to_string(rules.cores), "--db", fs::canonical(gradebook.file())});
  if (options.no_sandbox) rules.worker.emplace_back("--no-sandbox");
  std::string last_line;
  for (Polling polling;; polling.pause()) {
    DispatchState state = advance_dispatch(gradebook, task, rules);
    for (const std::string& note : state.notes) notice(note);
    if (state.unfinished == 0) return state;
    const std::string line = fmt::format("{} of {} done; {}", state.total - state.unfinished,
                                         count_of(state.total, "distinct submission"), state.queue);
    if (std::exchange(last_line, line) != line) notice(line);
    if (!waits) return state;
  }
}

Exit doctor_on_cluster(const Options& options, const SlurmSite& site) {
  const TempFolder shared(fs::absolute(course_folder()));
  const std::string name = slurm_name_for(shared.path());
  std::vector<std::string> nodes = {"CPU", "GPU"};
  if (options.backend == "sim") nodes.pop_back();
  SlurmClusters clusters;
  try {
    for (const std::string& node : nodes) {
      const SlurmJobId id =
          submit_to_slurm(site, {.name = name,
                                 .folder = shared.path() / node,
                                 .command = {own_program(), "doctor", "--json", "-o", "doctor.json"},
                                 .uses_gpu = node == "GPU"});
      clusters.insert(id.cluster);
      notice(fmt::format("waiting for job {}, on a {} node", id.number, node));
    }
  } catch (const InputError&) {
    cancel_slurm_jobs(name, clusters);
    throw;
  }
  for (Polling polling; !slurm_queue(name, clusters).empty();) polling.pause();

  Json checks = Json::array();
  Table table({"node", "check", "result", "detail"});
  for (const std::string& node : nodes) {
    for (Json check : checks_of_node(shared.path() / node, node == "GPU")) {
      const std::string result = check["result"];
      table.add({{node},
                 {check["check"]},
                 {result, result == "ok"       ? Tone::good
                          : result == "failed" ? Tone::bad
                                               : Tone::remark},
                 {check["detail"]}});
      if (result == "failed") table.add({{""}, {""}, {""}, {check["remedy"]}});
      check["node"] = lower_case(node);
      checks.push_back(std::move(check));
    }
  }
  const bool healthy =
      std::ranges::none_of(checks, [](const Json& check) { return check["result"] == "failed"; });
  deliver(options, options.json
                       ? json_text({{"schema", result_schema}, {"ok", healthy}, {"checks", checks}}, 2) + "\n"
                       : table.render(output_palette(options)));
  return healthy ? Exit::done : Exit::could_not_judge;
}

}  // namespace warpgrade::cli
