// All that a gradebook knows of one student's mark for one task: what it takes to answer an appeal.
#pragma once

#include "course/marks/course_marks.hpp"

namespace warpgrade {

struct MarkHistory {
  TaskRecord task;
  TaskPolicy policy;
  Mark mark;
  Record record;
  std::vector<Grading> gradings;
  std::vector<RecordedMove> moves;
  Sources sources;                                   // that gave the mark
  std::map<std::string, std::string> checker_notes;  // by case; for staff only
  std::optional<ReleasedMark> released;
};

MarkHistory history_of(const CourseMarks& course, const std::string& task, StudentId student);

}  // namespace warpgrade
