// Makes one submission out of the files that somebody handed in: unpacked, and as they were meant.
#pragma once

#include "course/intake/layout.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Something in a download that is not graded, or not as it came.
struct Remark {
  std::string path;
  std::string text;
  bool needs_settling = false;  // somebody's work may be ungraded because of it
};

struct Submission : Claim {
  Sources sources;
  std::string problem;  // why a person must look before it can be graded
  bool needs_settling = false;
};

struct SubmissionRules {
  std::string entry_name;            // of the function that exactly one file should define
  std::vector<std::string> skipped;  // paths, or their endings, that staff leave out
};

// `remarks` and `clutter` gain what is left out.
Submission assemble_submission(std::vector<std::pair<Claim, Entry>> parts, const SubmissionRules& rules,
                               std::vector<Remark>& remarks, std::vector<std::string>& clutter);

// The one of `skipped` that names the path or a folder above it, or null.
const std::string* skip_for(const std::string& path, const std::vector<std::string>& skipped);

inline constexpr std::string_view skipped_remark = "left out, as --skip names it";

}  // namespace warpgrade
