// Where in a platform's sheet a task's grades go, and how numbers are written there.
#pragma once

#include "course/gradebook/records.hpp"
#include "course/roster/columns.hpp"

namespace warpgrade {

struct GradeColumn {
  std::size_t index = 0;
  std::optional<double> max;  // where the sheet gives one for the whole column
  bool has_decimal_comma = false;
};

// `task` is null for the course's total. Throws InputError unless exactly one column can be meant.
GradeColumn find_grade_column(const ClassSheet& sheet, const TaskRecord* task,
                              const std::vector<TaskRecord>& tasks, bool is_named);

// Whether a grade's cell says that the student is excused, or that the assignment is not theirs.
bool is_exemption(const std::string& cell, Platform platform);

// The rows that are exempt from the task. None if the sheet has no column that is plainly the task's.
std::vector<std::size_t> exempt_rows(const ClassSheet& sheet, const TaskRecord& task);

// "100,00" and "1,000.00" alike.
std::optional<double> sheet_number(const std::string& text);

}  // namespace warpgrade
