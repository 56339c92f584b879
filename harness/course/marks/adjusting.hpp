// Checks staff's decisions and enters them in the gradebook.
#pragma once

#include "course/marks/changes.hpp"

namespace warpgrade {

// One or more decisions about one student, as typed.
struct AdjustRequest {
  std::string place;  // in a file; empty on the command line
  std::string task;
  std::string student;
  std::vector<Adjustment> adjustments;  // with action, value, subject, who and why
};

// The rows of a CSV file. `usual` gives the task, who and why where a row has none. Throws InputError.
std::vector<AdjustRequest> read_requests(const fs::path& file, const std::string& task,
                                         const Adjustment& usual);

// The student and, unless `alone`, their team. `student` may also be the name of a team.
std::vector<StudentId> students_meant(const CourseMarks& course, const std::string& task,
                                      const std::string& student, bool alone);

// All of them or, with an InputError that lists every problem, none.
std::vector<MarkChange> enter_requests(const CourseMarks& course, const std::vector<AdjustRequest>& requests,
                                       bool alone);

}  // namespace warpgrade
