#include "cli/subcommand.hpp"

namespace warpgrade::cli {

Flag task_argument(Options& options, bool required) {
  return {.names = "task",
          .target = &options.task,
          .help = "A task's name, or the path of its folder",
          .required = required};
}

Flag database_flag(Options& options) {
  return {"--db", &options.database, "The gradebook (default: gradebook.db in the course)", "FILE"};
}

Flag output_flag(Options& options) {
  return {"-o,--output", &options.output, "Write to this file, not to standard output", "PATH"};
}

Flag json_flag(Options& options) {
  return {"--json", &options.json, "Write JSON"};
}

Flag backend_flag(Options& options) {
  return {"--backend",
          &options.backend,
          "auto is the simulator, then the GPU if there is one",
          "NAME",
          {"auto", "sim", "gpu"}};
}

Flag jobs_flag(Options& options) {
  return {"-j,--jobs", &options.jobs, "Cores to use (default: all)", "N", {}, {{1, 4096}}};
}

Flag no_sandbox_flag(Options& options) {
  return {"--no-sandbox", &options.no_sandbox, "Run the code with all your rights"};
}

}  // namespace warpgrade::cli
