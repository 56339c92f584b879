#include "judge/cases/mismatch_map.hpp"

#include <algorithm>

#include "system/mapping.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::size_t most_cells_across = 64;
constexpr std::size_t most_vector_lines = 8;

std::size_t parts_needed(std::size_t count, std::size_t part) {
  return std::max<std::size_t>(1, round_up(count, part) / part);
}

}  // namespace

std::size_t row_length(const Buffer& buffer, const Case& test_case) {
  const std::vector<std::string> factors = split(buffer.size.text(), '*');
  if (factors.size() != 2 || !test_case.sizes.contains(std::string(trim(factors[0])))) return 0;
  const auto columns = test_case.sizes.find(std::string(trim(factors[1])));
  return columns == test_case.sizes.end() || columns->second < 1 ? 0
                                                                 : static_cast<std::size_t>(columns->second);
}

MismatchMapper::MismatchMapper(std::string buffer, std::size_t count, std::size_t columns)
    : map_{.buffer = std::move(buffer), .is_matrix = columns > 0} {
  map_.columns = map_.is_matrix ? columns : std::max<std::size_t>(count, 1);
  map_.rows = parts_needed(count, map_.columns);
  patch_rows_ = parts_needed(map_.rows, most_cells_across);
  patch_columns_ = parts_needed(map_.columns, most_cells_across * (map_.is_matrix ? 1 : most_vector_lines));
  cells_across_ = parts_needed(map_.columns, patch_columns_);
  map_.width = std::min(cells_across_, most_cells_across);
  cells_.resize(cells_across_ * parts_needed(map_.rows, patch_rows_));
}

void MismatchMapper::add(std::size_t index, bool unwritten) {
  Cell& cell =
      cells_[index / map_.columns / patch_rows_ * cells_across_ + index % map_.columns / patch_columns_];
  ++cell.wrong;
  if (unwritten) ++cell.unwritten;
}

std::size_t MismatchMapper::elements_in(std::size_t cell) const {
  return std::min<std::size_t>(patch_rows_, map_.rows - cell / cells_across_ * patch_rows_) *
         std::min<std::size_t>(patch_columns_, map_.columns - cell % cells_across_ * patch_columns_);
}

MismatchMap MismatchMapper::finish() {
  map_.cells.assign(round_up(cells_.size(), map_.width), MismatchMap::outside);
  for (std::size_t index = 0; index < cells_.size(); ++index) {
    const Cell& cell = cells_[index];
    char& shown = map_.cells[index];
    shown = cell.wrong == 0 ? MismatchMap::right : MismatchMap::partly_wrong;
    if (cell.wrong == elements_in(index)) shown = MismatchMap::wrong;
    if (cell.unwritten == elements_in(index)) shown = MismatchMap::unwritten;
  }
  return std::move(map_);
}

}  // namespace warpgrade
