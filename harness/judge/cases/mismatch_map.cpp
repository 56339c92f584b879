#include "judge/cases/mismatch_map.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/mapping.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::size_t most_matrix_cells_a_side = 64;
constexpr std::size_t most_vector_cells = 512;
constexpr std::size_t most_ranges = 4;

std::size_t parts_needed(std::size_t count, std::size_t part) {
  return std::max<std::size_t>(1, round_up(count, part) / part);
}

// Images are sized "width * height" by custom, although their rows come first in memory like a matrix's.
bool names_row_length(std::string_view size) {
  const std::string name = lower_case(size);
  return name == "w" || contains(name, "width") || name.ends_with("cols") || name.ends_with("columns");
}

}  // namespace

std::size_t row_length(const Buffer& buffer, const Case& test_case) {
  const std::vector<std::string> factors = split(buffer.size.text(), '*');
  if (factors.size() != 2) return 0;
  const auto first = test_case.sizes.find(std::string(trim(factors[0])));
  const auto second = test_case.sizes.find(std::string(trim(factors[1])));
  if (first == test_case.sizes.end() || second == test_case.sizes.end()) return 0;
  const bool is_width_first = names_row_length(first->first) && !names_row_length(second->first);
  return static_cast<std::size_t>(std::max((is_width_first ? first : second)->second, 0.0));
}

std::string wrong_indices_text(const MismatchMap& map) {
  if (map.is_matrix || map.wrong_ranges.empty()) return "";
  std::vector<std::string> ranges;
  ranges.reserve(map.wrong_ranges.size());
  for (const auto& [first, last] : map.wrong_ranges)
    ranges.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  const std::size_t left_out = map.range_count - ranges.size();
  return fmt::format("wrong: {}{}", fmt::join(ranges, ", "),
                     left_out > 0 ? " and " + count_of(left_out, "more range") : "");
}

MismatchMapper::MismatchMapper(std::string buffer, std::size_t count, std::size_t columns)
    : map_{.buffer = std::move(buffer), .is_matrix = columns > 0} {
  map_.columns = map_.is_matrix ? columns : std::max<std::size_t>(count, 1);
  map_.rows = parts_needed(count, map_.columns);
  patch_rows_ = parts_needed(map_.rows, most_matrix_cells_a_side);
  patch_columns_ = parts_needed(map_.columns, map_.is_matrix ? most_matrix_cells_a_side : most_vector_cells);
  map_.width = parts_needed(map_.columns, patch_columns_);
  cells_.resize(map_.width * parts_needed(map_.rows, patch_rows_));
}

void MismatchMapper::add(std::size_t index, bool unwritten) {
  Cell& cell =
      cells_[index / map_.columns / patch_rows_ * map_.width + index % map_.columns / patch_columns_];
  ++cell.wrong;
  if (unwritten) ++cell.unwritten;
  add_to_ranges(index);
}

void MismatchMapper::add_to_ranges(std::size_t index) {
  const bool starts_range = map_.wrong_count == 0 || index != last_index_ + 1;
  ++map_.wrong_count;
  last_index_ = index;
  if (starts_range) ++map_.range_count;
  if (map_.range_count > most_ranges) return;
  if (starts_range) map_.wrong_ranges.push_back({index});
  map_.wrong_ranges.back().last = index;
}

// The patches at the right and bottom edges may be cut short.
std::size_t MismatchMapper::elements_in(std::size_t cell) const {
  return std::min<std::size_t>(patch_rows_, map_.rows - cell / map_.width * patch_rows_) *
         std::min<std::size_t>(patch_columns_, map_.columns - cell % map_.width * patch_columns_);
}

MismatchMap MismatchMapper::finish() {
  for (std::size_t index = 0; index < cells_.size(); ++index) {
    const Cell& cell = cells_[index];
    const std::size_t elements = elements_in(index);
    map_.cells += cell.unwritten == elements ? MismatchMap::unwritten
                  : cell.wrong == elements   ? MismatchMap::wrong
                  : cell.wrong > 0           ? MismatchMap::partly_wrong
                                             : MismatchMap::right;
  }
  return std::move(map_);
}

}  // namespace warpgrade
