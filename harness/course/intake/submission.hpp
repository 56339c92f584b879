// Makes one submission out of the entries that somebody handed in: unpacked, and as they were meant.
#pragma once

#include "course/intake/layout.hpp"
#include "course/intake/upload.hpp"

namespace warpgrade {

struct Submission : Claim {
  Sources sources;
  std::string problem;  // why a person must look before it can be graded
  bool needs_settling = false;
};

// `remarks` and `clutter` gain what is left out.
Submission assemble_submission(std::vector<std::pair<Claim, Entry>> parts, const SubmissionRules& rules,
                               std::vector<Remark>& remarks, std::vector<std::string>& clutter);

}  // namespace warpgrade
