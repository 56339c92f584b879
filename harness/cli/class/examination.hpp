// Runs submissions for staff: in a sandbox or not at all, and with a line of progress.
#pragma once

#include "cli/subcommand.hpp"
#include "workflows/jobs.hpp"

namespace warpgrade::cli {

// With the course's secret seed, which is made if there is none.
Task load_task_for_grading(const std::string& name_or_path);

struct Examined {
  std::string why_untimed;  // empty if a GPU could be used
};

// `secrets` are kept from the submissions, beside the course and the gradebook. Throws GraderFault if there
// is no sandbox and the user has not waived it.
Examined examine(const Task& task, const Options& options, std::vector<fs::path> secrets,
                 const std::vector<GradingJob>& jobs, JobPorts ports);
void expect_sandbox(const Options& options);

// The flags that `examine` reads.
std::vector<Flag> examination_flags(Options& options);

}  // namespace warpgrade::cli
