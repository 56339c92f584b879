// Fills marks into a platform's own sheet, and leaves every other byte of it as it was.
#pragma once

#include "course/roster/columns.hpp"
#include "output/exports/selection.hpp"

namespace warpgrade {

struct FillRules {
  ColumnNames columns;
  std::optional<double> out_of;      // instead of the sheet's maximum
  bool resolves_unfinished = false;  // the user has said what becomes of pending and review marks
  bool zeroes_missing = false;
  bool reveals_hidden = false;
};

struct FilledSheet {
  std::string content;
  std::vector<std::string> notes;  // the first says what was filled in
  bool needs_settling = false;     // a row could not be told from another student's
};

// With a task's marks or, if the selection names none, with the course's total. Throws InputError.
FilledSheet fill_sheet(const fs::path& file, const Selection& selection, const FillRules& rules);

}  // namespace warpgrade
