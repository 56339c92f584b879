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

// "100,00" and "1,000.00" alike.
std::optional<double> sheet_number(const std::string& text);

}  // namespace warpgrade
