// Translates between the lines of a source file that came out of a notebook and the notebook's cells.
// Such a file has a marker line in place of each cell's magic, so it tells its origin wherever it is stored,
// and nothing between the intake and the result needs to know about notebooks.
#pragma once

#include <map>

#include "evidence/evidence.hpp"

namespace warpgrade {

bool is_notebook_name(std::string_view name);

// "// Cell 3 of lab.ipynb". The line that holds it counts as the cell's first.
std::string cell_marker(const std::string& notebook, int cell);
// The text without its marker lines.
std::string without_cell_markers(const std::string& source);

// In the order of the files and their lines.
std::vector<NotebookCell> notebook_cells_in(const std::map<std::string, std::string>& sources);

// Gives each finding in such a file the notebook, the cell and the line within the cell.
void place_in_notebooks(std::vector<Finding>& findings, const std::vector<NotebookCell>& cells);
// The way back, to quote the line. A place outside a notebook stays as it is.
Place place_in_sources(Place place, const std::vector<NotebookCell>& cells);

// "mm.cu:12" or "lab.ipynb, cell 3, line 4".
std::string position_text(const Place& place);

}  // namespace warpgrade
