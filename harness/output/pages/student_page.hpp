// Renders one student's page. It names nobody else, and keeps hidden cases' sizes, data and output to itself
// unless they are revealed.
#pragma once

#include "course/marks/mark.hpp"
#include "output/pages/teammates.hpp"
#include "task/task.hpp"

namespace warpgrade {

struct StudentPage {
  std::string title;  // of the task
  const Mark& mark;   // it has no student for a plain check
  const TaskPolicy& policy;
  const Sources& sources;
  const Evidence& evidence;
  bool reveals_hidden = false;
  FileAliases file_aliases;
};

std::string render_student_page(const StudentPage& page);
// The page of `check --html`, for a submission that is in no gradebook.
std::string render_check_page(const Task& task, const Result& result, const Sources& sources,
                              const Evidence& evidence);

}  // namespace warpgrade
