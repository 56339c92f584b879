// warpgrade work: one part of a job array. It reads and writes files, and never opens the gradebook.
#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/examination.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "workflows/slurm/exchange.hpp"

namespace warpgrade::cli {
namespace {

struct WorkOptions : Options {
  fs::path exchange;
  unsigned round = 1;
  unsigned parts = 1;
};

Exit work(const WorkOptions& options) {
  const std::string part = environment_value("SLURM_ARRAY_TASK_ID");
  if (!is_digits(part)) throw InputError("'warpgrade grade --slurm' starts this command, inside a job array");
  const Task task = load_task(options.task);
  const Exchange exchange(options.exchange);
  if (exchange.task_hash() != evidence_hash(task))
    throw InputError("the task or warpgrade has changed since this job was submitted");
  const Stage stage = options.backend == "sim" ? Stage::simulator : Stage::gpu;
  const std::vector<std::string> hashes = exchange.list_of(options.round, stage);
  const std::vector<std::string> to_simulate = exchange.list_of(options.round, Stage::simulator);
  const std::set<std::string> simulated_first(to_simulate.begin(), to_simulate.end());
  std::vector<GradingJob> jobs;
  for (std::size_t index = std::stoul(part); index < hashes.size(); index += options.parts) {
    const std::string& hash = hashes[index];
    // A GPU is too dear to stand idle while the simulator makes up for a lost job.
    const bool is_ready = stage == Stage::simulator || !simulated_first.contains(hash) ||
                          exchange.has_result(hash, Stage::simulator);
    if (is_ready && !exchange.has_result(hash, stage)) jobs.push_back({hash, hash});
  }
  if (jobs.empty()) return Exit::done;
  const Examined examined =
      examine(task, options, {options.exchange.parent_path()}, jobs,
              {[&](const GradingJob& job) { return exchange.receive(job.source_hash, stage); },
               [&](const GradingJob& job, const Evidence& evidence) {
                 exchange.put_result(job.source_hash, stage, evidence);
               }});
  if (stage == Stage::gpu && !examined.why_untimed.empty())
    exchange.put_note(fmt::format("the GPU job on {} could not time anything: {}",
                                  environment_value("SLURMD_NODENAME"), examined.why_untimed));
  return Exit::done;
}

}  // namespace

Subcommand work_command() {
  const auto options = std::make_shared<WorkOptions>();
  return {"work", "Do one job of 'grade --slurm', which starts it",
          "work assignments/matmul --exchange gradebook.db.slurm/matmul",
          flags_of({{task_argument(*options),
                     {.names = "--exchange",
                      .target = &options->exchange,
                      .help = "The folder with the work",
                      .value_name = "FOLDER",
                      .required = true},
                     {"--round", &options->round, "Which of its lists to work on", "N"},
                     {"--parts", &options->parts, "The size of the job array", "N", {}, {{1, 1'000'000}}},
                     {"--db", &options->database, "The gradebook, which is only hidden from the submissions",
                      "FILE"}},
                    examination_flags(*options)}),
          [options] { return work(*options); }};
}

}  // namespace warpgrade::cli
