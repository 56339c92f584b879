// Enters a download's submissions in the gradebook as attempts, before any of them is graded.
#pragma once

#include "course/gradebook/gradebook.hpp"
#include "course/intake/matching.hpp"

namespace warpgrade {

// A download that has been read, with what staff have said about it.
struct Intake {
  Download download;
  MatchingRules rules;
  fs::path path;
};

struct RegisteredAttempt {
  Attempt attempt;
  std::string student;  // the handle
  std::vector<std::string> files;
  bool is_new = false;
  bool needs_settling = false;
};

struct Registration {
  std::vector<RegisteredAttempt> attempts;  // without those that are withdrawn
  std::vector<Remark> remarks;
};

TaskRecord record_of(const Task& task, std::string policy);

// The form in which the place of a download is recorded.
std::string download_path(const fs::path& given);

// All or nothing. Entering the same download again adds nothing.
Registration register_download(Gradebook& gradebook, const Intake& intake);

}  // namespace warpgrade
