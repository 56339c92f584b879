// Marks and totals as rows and columns, for CSV and XLSX alike.
#pragma once

#include <variant>

#include "output/exports/selection.hpp"

namespace warpgrade {

// An empty text is a blank cell.
using GridCell = std::variant<std::string, double>;
using GridRow = std::vector<GridCell>;

struct Grid {
  GridRow headings;
  std::vector<GridRow> rows;
};

// The columns of a feature that a course need not use come last, so that no other column moves.
Grid grid_of(const TaskMarks& task, bool with_criteria, bool with_late_days);
Grid grid_of(const Totals& totals, const std::vector<Total>& rows);

}  // namespace warpgrade
