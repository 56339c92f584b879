// Sorts a class's files by student: a source file, a folder or an archive for each, named after the student.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

struct Submission {
  std::string student;
  Sources sources;
};

struct Skipped {
  std::string path;
  std::string cause;
  bool withholds_grade = false;  // a student is not graded because of it
};

struct ClassIntake {
  std::vector<Submission> submissions;  // by name
  std::vector<Skipped> skipped;
};

ClassIntake read_class(const fs::path& folder_or_archive);

}  // namespace warpgrade
