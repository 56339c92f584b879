// Enters a download's submissions in the gradebook as attempts, before any of them is graded.
#pragma once

#include "course/gradebook/gradebook.hpp"
#include "course/intake/matching.hpp"

namespace warpgrade {

struct RegisteredAttempt {
  Attempt attempt;
  std::string student;  // the handle
  std::vector<std::string> files;
  bool is_new = false;
  bool needs_settling = false;
};

struct Registration {
  std::vector<RegisteredAttempt> attempts;
  std::vector<Remark> remarks;
};

TaskRecord record_of(const Task& task, std::string policy);

// All or nothing. Entering the same download again adds nothing.
Registration register_download(Gradebook& gradebook, const Download& download, const MatchingRules& rules);

}  // namespace warpgrade
