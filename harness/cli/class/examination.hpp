// Runs submissions for staff: in a sandbox or not at all, and with a line of progress.
#pragma once

#include "cli/subcommand.hpp"
#include "workflows/jobs.hpp"

namespace warpgrade::cli {

enum class SeedRule : std::uint8_t {
  keep,    // never writes one
  create,  // makes one for a course that has not been graded with any
  renew,   // accepts any, and makes one if there is none
};

// With the course's secret seed. Throws InputError if the gradebook was graded with another.
Task load_task_for_grading(const Options& options, SeedRule rule);
Flag new_seed_flag(bool& accepts_new_seed);

struct Examined {
  std::string why_untimed;  // empty if a GPU could be used
};

// `secrets` are kept from the submissions, beside the course and the gradebook. Throws GraderFault if there
// is no sandbox and the user has not waived it.
Examined examine(const Task& task, const Options& options, std::vector<fs::path> secrets,
                 const std::vector<GradingJob>& jobs, JobPorts ports);
// The same, for a workflow.
Examiner examiner_for(const Options& options, std::vector<fs::path> secrets);
void expect_sandbox(const Options& options);

// The flags that `examine` reads.
std::vector<Flag> examination_flags(Options& options);

}  // namespace warpgrade::cli
