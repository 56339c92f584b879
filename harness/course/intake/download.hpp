// Sorts a class's folder or archive into submissions, and accounts for every entry.
#pragma once

#include "course/intake/submission.hpp"

namespace warpgrade {

struct DownloadRules : SubmissionRules {
  std::string task;
  std::string layout;  // empty to recognise it
  std::vector<std::string> patterns;
  std::set<std::string> canvas_ids;
};

struct Download {
  std::string layout;
  std::vector<Submission> submissions;
  std::vector<Remark> remarks;
  std::vector<std::string> clutter;
};

// Throws InputError if it cannot be read at all.
Download read_download(const fs::path& path, const DownloadRules& rules);

}  // namespace warpgrade
