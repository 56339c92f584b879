// Takes a download or one attempt out of a task's marks, or brings it back. Nothing is deleted: each attempt
// gets an entry in its student's history, and stops counting.
#pragma once

#include "course/marks/changes.hpp"

namespace warpgrade {

struct WithdrawRequest {
  std::string task;
  std::string download;  // its number or its path; empty to name an attempt instead
  std::string student;
  unsigned attempt = 0;
  bool alone = false;  // else the same hand-in of the student's team goes too
  bool restores = false;
  bool applies = false;
  std::string who;
  std::string why;
};

struct WithdrawnAttempt {
  std::string student;  // the handle
  unsigned number = 0;
  std::string origin;
};

struct WithdrawOutcome {
  std::vector<WithdrawnAttempt> attempts;
  std::size_t kept = 0;  // of the download's attempts, those that another download holds too
  std::vector<MarkChange> changes;
};

// Throws InputError if the request names nothing that can be withdrawn, or restored.
WithdrawOutcome withdraw(Gradebook& gradebook, const PolicyFile& policy, const WithdrawRequest& request);

}  // namespace warpgrade
