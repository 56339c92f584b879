// Opens a course's gradebook and policy for a command, and says who is acting.
#pragma once

#include "cli/subcommand.hpp"
#include "course/marks/outdated.hpp"

namespace warpgrade::cli {

// With a notice for every task in it that the course does not have.
PolicyFile policy_file(const fs::path& task_folder);

// For a command that needs no more than the gradebook: the task's folder need not exist any more.
struct OpenCourse {
  explicit OpenCourse(const Options& options);

  fs::path task_folder;  // empty unless the task was given as a path
  Gradebook gradebook;
  PolicyFile policy;
  CourseMarks marks;
  std::string task;  // empty if none was given
};

// Names the marks that were made under an older task, and the tasks that count but have no folder any more.
void tell_of_outdated(const OpenCourse& course, Scrutiny scrutiny = Scrutiny::quick);

// `given`, else the name of the account.
std::string acting_person(const std::string& given);
std::vector<Flag> flags_of(std::initializer_list<std::vector<Flag>> groups);
Flag who_flag(std::string& who);
Flag column_flag(std::vector<std::string>& columns);

}  // namespace warpgrade::cli
