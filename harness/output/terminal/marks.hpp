// Marks as text: a class's, a course's, one student's with its history, and what has moved.
#pragma once

#include "course/marks/adjusting.hpp"
#include "output/terminal/terminal.hpp"

namespace warpgrade {

std::string render_class(const std::vector<Mark>& marks, const Palette& palette);
std::string render_totals(const Totals& totals, const Palette& palette);

// All that answers an appeal.
struct MarkHistory {
  TaskRecord task;
  TaskPolicy policy;
  Mark mark;
  Record record;
  std::vector<Grading> gradings;
  Sources sources;  // that gave the mark
  std::optional<ReleasedMark> released;
};
MarkHistory history_of(const CourseMarks& course, const std::string& task, StudentId student);
std::string render_history(const MarkHistory& history, const Palette& palette);

// Why the two differ: "clean 25 -> 0, 1 day late -> on time". Empty if they do not.
std::string explain_change(const MarkChange& move);
std::string render_changes(const std::vector<MarkChange>& moves, const Palette& palette);

}  // namespace warpgrade
