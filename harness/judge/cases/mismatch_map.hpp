// Draws where an output is wrong, small enough to keep in the gradebook.
#pragma once

#include "evidence/evidence.hpp"
#include "task/task.hpp"

namespace warpgrade {

// A buffer whose size is written "rows * columns" is a matrix. 0 for any other.
std::size_t row_length(const Buffer& buffer, const Case& test_case);

class MismatchMapper {
 public:
  // `columns` is 0 for a vector.
  MismatchMapper(std::string buffer, std::size_t count, std::size_t columns);

  void add(std::size_t index, bool unwritten);
  MismatchMap finish();

 private:
  struct Cell {
    std::size_t wrong = 0;
    std::size_t unwritten = 0;
  };

  std::size_t elements_in(std::size_t cell) const;

  MismatchMap map_;
  std::size_t patch_rows_ = 1;  // the elements that a cell stands for
  std::size_t patch_columns_ = 1;
  std::size_t cells_across_ = 1;  // a row of elements
  std::vector<Cell> cells_;
};

}  // namespace warpgrade
