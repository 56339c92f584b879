// Finds the marks that were made under an older version of their task: after an edit that no grade has
// followed, or a grade that was interrupted.
#pragma once

#include "course/marks/course_marks.hpp"

namespace warpgrade {

struct OutdatedMarks {
  std::string task;
  std::vector<std::string> students;  // handles
  bool has_other_judge = false;       // an earlier warpgrade made some marks, which is no fault
};

enum class Scrutiny : std::uint8_t {
  quick,     // compares cases and points
  thorough,  // also scores the stored evidence again, which notices a changed rule or severity
};

// `current` is the task as it is now. If it is null, marks are compared with the latest grade's task. A
// released task has no outdated marks: they are frozen on purpose.
OutdatedMarks find_outdated(const CourseMarks& course, const TaskRecord& task, const Task* current,
                            Scrutiny scrutiny);

// What a gradebook keeps of a secret seed.
std::string seed_digest(const std::string& secret_seed);

}  // namespace warpgrade
