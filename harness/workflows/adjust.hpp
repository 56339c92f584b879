// Checks staff's decisions and enters them in the gradebook.
#pragma once

#include "course/marks/changes.hpp"
#include "course/marks/request_sheet.hpp"

namespace warpgrade {

// The student and, unless `alone`, their team. `student` may also be the name of a team.
std::vector<StudentId> students_meant(const CourseMarks& course, const std::string& task,
                                      const std::string& student, bool alone);

// All of them or, with an InputError that lists every problem, none.
std::vector<MarkChange> enter_requests(const CourseMarks& course, const std::vector<AdjustRequest>& requests,
                                       bool alone);

}  // namespace warpgrade
