// Which marks have moved between two moments, so that every command can say whose it moved.
#pragma once

#include "course/marks/course_marks.hpp"

namespace warpgrade {

// By task and student. The marks outlive the course that they were read from, so their `student` is null.
using MarkSnapshot = std::map<std::pair<std::string, StudentId>, Mark>;

// The marks that a change in `task` can move: its own and, through a budget of late days, those of the tasks
// that are not released. A `student` of 0 is everybody. A task that has never been graded has no marks.
MarkSnapshot take_snapshot(const CourseMarks& course, const std::string& task, StudentId student = 0);

// Keeps all that a change is explained with.
std::string encode_snapshot(const MarkSnapshot& snapshot);
// Throws GraderFault if the text is damaged.
MarkSnapshot decode_snapshot(std::string_view text);

struct MarkChange {
  StudentId student = 0;
  std::string handle;
  Mark before;
  Mark after;
  bool is_repeat = false;  // all of it had been entered before
};

// By task and handle. A student who is on only one side is `missing` on the other.
std::vector<MarkChange> changes_since(const MarkSnapshot& before, const CourseMarks& course,
                                      const std::string& task);

// Appends the student's mark for the task, moved or not, and any other of theirs that has moved.
void append_changes(const CourseMarks& course, const std::string& task, StudentId student,
                    const MarkSnapshot& before, bool is_repeat, std::vector<MarkChange>& changes);

// The line that a student's history keeps of a change.
using DescribeChange = std::function<std::string(const MarkChange&)>;

}  // namespace warpgrade
