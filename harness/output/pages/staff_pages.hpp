// The pages for staff: how a class did on a task, and the course's totals.
#pragma once

#include "course/marks/course_marks.hpp"

namespace warpgrade {

// `links` has the address of each student's own page.
std::string render_task_page(const TaskMarks& task, const std::map<StudentId, std::string>& links);
// `links` has the address of each task's page.
std::string render_course_page(const Totals& totals, const std::vector<std::string>& links);

}  // namespace warpgrade
