// What several commands need: the course, the gradebook's place, the sandbox, and somewhere to write.
#pragma once

#include "cli/commands.hpp"
#include "judge/assessor.hpp"
#include "output/terminal/terminal.hpp"

namespace warpgrade::cli {

// The current course, else the task's, else the current folder.
fs::path course_folder(const fs::path& task_folder = {});
fs::path gradebook_path(const Options& options, const fs::path& task_folder = {});

// Says so if there is no sandbox.
Isolation isolation_with_notice(const Options& options);
Machine machine_for(const Task& task, Isolation isolation, const Options& options,
                    std::vector<fs::path> secrets = {});
BackendChoice backend_of(const Options& options);
unsigned job_count(const Options& options);

// To standard error.
void notice(std::string_view text);
// To the file named by -o, else to standard output.
void deliver(const Options& options, std::string_view text);
Palette output_palette(const Options& options);

}  // namespace warpgrade::cli
