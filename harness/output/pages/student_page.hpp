// One student's page. It names nobody else, and keeps hidden cases' sizes, data and output to itself unless
// they are revealed.
#pragma once

#include "course/marks/mark.hpp"
#include "task/task.hpp"

namespace warpgrade {

struct StudentPage {
  std::string title;  // of the task
  const Mark& mark;   // it has no student for a plain check
  const TaskPolicy& policy;
  const Sources& sources;
  const Evidence& evidence;
  bool reveals_hidden = false;
};

std::string render_student_page(const StudentPage& page);
std::string render_check_page(const Task& task, const Result& result, const Sources& sources,
                              const Evidence& evidence);

}  // namespace warpgrade
