// What `grade` and `regrade` share in taking in a download: the flags, and what is said about it.
#pragma once

#include "cli/subcommand.hpp"
#include "course/marks/totals.hpp"
#include "workflows/registration.hpp"

namespace warpgrade::cli {

struct DownloadOptions : Options {
  fs::path path;
  fs::path sheet;
  fs::path times;
  std::string layout;
  std::vector<std::string> patterns;
  std::vector<std::string> columns;
  std::vector<std::string> matches;
  std::vector<std::string> skipped;
};

std::vector<Flag> download_flags(DownloadOptions& options);

// Throws InputError if there is no submission in it.
Intake read_intake(const DownloadOptions& options, const Task& task);

// Who gets which files, as a table or as JSON.
std::string render_registration(const Intake& intake, const Registration& registration,
                                const DownloadOptions& options, const TaskPolicy& policy);

// Says what was left out and what staff should look at. Returns whether any of it needs settling.
bool tell_of_intake(const Intake& intake, const Registration& registration, const TaskMarks& marks);

}  // namespace warpgrade::cli
