// Which marks go into an export.
#pragma once

#include "course/marks/course_marks.hpp"

namespace warpgrade {

struct Selection {
  const CourseMarks& course;
  std::string task;  // empty for all
  Unassessed unassessed = Unassessed::stay;
  bool skips_unfinished = false;
  bool only_changed = false;  // since the release
  bool totals_only = false;

  // Gives each task in turn, with the selected marks. Returns the totals, which are of all marks.
  Totals visit(const std::function<void(const TaskMarks&)>& action) const;
  // The selected rows.
  std::vector<Total> rows_of(const Totals& totals) const;
};

// Takes a file's content, piece by piece.
using Sink = std::function<void(std::string_view)>;

}  // namespace warpgrade
