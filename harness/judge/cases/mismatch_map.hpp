// Records which elements of an output are wrong, in a form small enough to keep in the gradebook: a coarse
// grid to draw, and the first few ranges of indices.
#pragma once

#include "evidence/evidence.hpp"
#include "task/task.hpp"

namespace warpgrade {

// The number of columns of a buffer whose size is written "rows * columns" or "width * height". 0 for any
// other.
std::size_t row_length(const Buffer& buffer, const Case& test_case);

// "wrong: 2304-2500, 2502-2698". Empty for a matrix, whose flat indices would tell a reader little.
std::string wrong_indices_text(const MismatchMap& map);

class MismatchMapper {
 public:
  // `columns` is 0 for a vector.
  MismatchMapper(std::string buffer, std::size_t count, std::size_t columns);

  // The indices must ascend, so that ranges can be formed without remembering every one.
  void add(std::size_t index, bool unwritten);
  MismatchMap finish();

 private:
  struct Cell {
    std::size_t wrong = 0;
    std::size_t unwritten = 0;
  };

  void add_to_ranges(std::size_t index);
  std::size_t elements_in(std::size_t cell) const;

  MismatchMap map_;
  std::size_t patch_rows_ = 1;  // a cell stands for a patch of this many elements
  std::size_t patch_columns_ = 1;
  std::vector<Cell> cells_;
  std::size_t last_index_ = 0;
};

}  // namespace warpgrade
