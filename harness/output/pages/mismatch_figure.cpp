#include "output/pages/mismatch_figure.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "judge/cases/mismatch_map.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct CellStyle {
  char cell;
  const char* css_class;
  const char* meaning;
};

// In the order of drawing. The outline that keeps a thin wrong area visible must lie over the right ones.
constexpr auto cell_styles = std::to_array<CellStyle>({
    {MismatchMap::right, "right", "right"},
    {MismatchMap::partly_wrong, "partly", "partly wrong"},
    {MismatchMap::unwritten, "unwritten", "never written"},
    {MismatchMap::wrong, "wrong", "wrong"},
});

// An SVG path with a rectangle for each run of this cell in a row.
std::string path_of(char cell, std::string_view cells, std::size_t width) {
  std::string path;
  for (std::size_t start = cells.find(cell); start != std::string_view::npos;) {
    const std::size_t row = start / width;
    const std::size_t end = std::min({cells.find_first_not_of(cell, start), (row + 1) * width, cells.size()});
    path += fmt::format("M{0} {1}h{2}v1h-{2}z", start % width, row, end - start);
    start = cells.find(cell, end);
  }
  return path;
}

// A whole number of screen pixels for each cell keeps them all the same size.
std::string screen_width(std::size_t width, std::size_t height) {
  constexpr std::size_t longest_side = 240;
  constexpr std::size_t largest_cell = 24;
  const std::size_t side = std::max({width, height, std::size_t{1}});
  return std::to_string(width * std::clamp<std::size_t>(longest_side / side, 1, largest_cell));
}

std::string extent_of(const MismatchMap& map) {
  const std::string shape = map.images      ? fmt::format("{} \u00d7 {} pixels", map.columns, map.rows)
                            : map.is_matrix ? fmt::format("{} of {}", count_of(map.rows, "row"), map.columns)
                                            : count_of(map.columns, "element");
  return map.wrong_count == 0 ? shape : fmt::format("{}, {} wrong", shape, map.wrong_count);
}

void add_images(PageView& figure, const MismatchMap& map) {
  const ImageComparison& images = *map.images;
  figure.texts["pixels"] = screen_width(images.width, images.height);
  figure.texts["is_coarse"] = flag(images.width < map.columns || images.height < map.rows);
  figure.add("images", {{"role", "expected"}, {"png", images.expected}});
  figure.add("images", {{"role", "actual"}, {"png", images.actual}});
  figure.add("images", {{"role", "difference"}, {"png", images.difference}});
}

void add_cells(PageView& figure, const MismatchMap& map) {
  // A vector is drawn as one row, however its cells were wrapped and padded when they were stored.
  const std::string_view cells =
      std::string_view(map.cells).substr(0, map.cells.find_last_not_of(MismatchMap::outside) + 1);
  const std::size_t width = std::max<std::size_t>(map.is_matrix ? map.width : cells.size(), 1);
  const std::size_t height = (cells.size() + width - 1) / width;
  figure.texts.insert({{"is_matrix", flag(map.is_matrix)},
                       {"is_vector", flag(!map.is_matrix)},
                       {"columns", std::to_string(width)},
                       {"rows", std::to_string(height)},
                       {"last_column", std::to_string(map.columns - 1)},
                       {"last_row", std::to_string(map.rows - 1)},
                       {"pixels", screen_width(width, height)},
                       {"is_coarse", flag(cells.size() < map.rows * map.columns)}});
  for (const CellStyle& style : cell_styles) {
    if (const std::string path = path_of(style.cell, cells, width); !path.empty())
      figure.add("areas", {{"class", style.css_class}, {"meaning", style.meaning}, {"path", path}});
  }
}

}  // namespace

PageView mismatch_figure(const MismatchMap& map, const std::string& case_name) {
  PageView figure{{{"buffer", map.buffer},
                   {"case", case_name},
                   {"extent", extent_of(map)},
                   {"indices", wrong_indices_text(map)}}};
  if (map.images) {
    add_images(figure, map);
  } else {
    add_cells(figure, map);
  }
  return figure;
}

}  // namespace warpgrade
