// Reads the files that the cells of a Jupyter notebook would write. Nothing in the notebook is executed.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpgrade {

struct CellFile {
  std::string name;     // as the cell gives it, and so not yet safe to write; "cell3.cu" if it gives none
  std::string content;  // a C or CUDA file has the markers of evidence/notebook_cells.hpp
  int cell = 0;         // the last that wrote to it, counting all cells from 1
};

// In the order of their cells. As when the notebook is run, a later cell replaces an earlier one's file or
// appends to it. `name` goes into the markers. Throws InputError with the cause if it is no notebook.
std::vector<CellFile> files_in_notebook(const std::string& name, std::string_view bytes);

// By their names without folders: the files that `submit` names or, if it writes none of them, all its
// sources.
std::map<std::string, std::string> reference_in_notebook(const std::string& name, std::string_view bytes,
                                                         const std::vector<std::string>& submit);

// The same notebook with only its source cells' text, since outputs can make it a thousand times larger.
// Throws InputError as above.
std::string without_outputs(std::string_view bytes);

}  // namespace warpgrade
