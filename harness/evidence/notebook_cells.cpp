#include "evidence/notebook_cells.hpp"

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view marker_start = "// Cell ";
constexpr std::string_view marker_middle = " of ";

std::optional<NotebookCell> cell_marked_by(std::string_view line) {
  constexpr std::size_t longest_number = 8;
  if (!line.starts_with(marker_start) || !is_notebook_name(line)) return std::nullopt;
  line.remove_prefix(marker_start.size());
  const std::size_t end = line.find(marker_middle);
  if (end > longest_number || !is_digits(line.substr(0, end))) return std::nullopt;
  return NotebookCell{std::string(line.substr(end + marker_middle.size())),
                      std::stoi(std::string(line.substr(0, end)))};
}

// Of a Place or a Finding.
template <typename Located>
void move_to_cell(Located& located, const std::vector<NotebookCell>& cells) {
  const NotebookCell* holder = nullptr;
  for (const NotebookCell& cell : cells) {
    if (cell.file == located.file && cell.first_line <= std::max(located.line, 1)) holder = &cell;
  }
  if (holder == nullptr) return;
  located.file = holder->notebook;
  located.cell = holder->cell;
  if (located.line > 0) located.line -= holder->first_line - 1;
}

}  // namespace

bool is_notebook_name(std::string_view name) {
  const std::string lower = lower_case(name);
  // Some browsers add an ending to what they download.
  return lower.ends_with(".ipynb") || lower.ends_with(".ipynb.txt") || lower.ends_with(".ipynb.json");
}

std::string cell_marker(const std::string& notebook, int cell) {
  return fmt::format("{}{}{}{}", marker_start, cell, marker_middle, notebook);
}

std::string without_cell_markers(const std::string& source) {
  if (!cell_marked_by(line_of(source, 1))) return source;
  std::string text;
  for (const std::string& line : split(source, '\n')) {
    if (!cell_marked_by(line)) text += line + "\n";
  }
  return text;
}

std::vector<NotebookCell> notebook_cells_in(const std::map<std::string, std::string>& sources) {
  std::vector<NotebookCell> cells;
  for (const auto& [name, content] : sources) {
    if (!cell_marked_by(line_of(content, 1))) continue;
    int number = 0;
    for (const std::string& line : split(content, '\n')) {
      ++number;
      if (const auto cell = cell_marked_by(line)) cells.push_back({cell->notebook, cell->cell, name, number});
    }
  }
  return cells;
}

void place_in_notebooks(std::vector<Finding>& findings, const std::vector<NotebookCell>& cells) {
  for (Finding& finding : findings) {
    move_to_cell(finding, cells);
    for (Place& place : finding.related) move_to_cell(place, cells);
    place_in_notebooks(finding.effects, cells);
  }
}

Place place_in_sources(Place place, const std::vector<NotebookCell>& cells) {
  for (const NotebookCell& cell : cells) {
    if (cell.notebook == place.file && cell.cell == place.cell)
      return {cell.file, place.line > 0 ? place.line + cell.first_line - 1 : 0, std::move(place.note)};
  }
  return place;
}

std::string position_text(const Place& place) {
  return place.cell > 0 ? fmt::format("{}, cell {}, line {}", place.file, place.cell, place.line)
                        : fmt::format("{}:{}", place.file, place.line);
}

}  // namespace warpgrade
