#include "output/terminal/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/files.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// For a cell that starts in that column, and has the rest of the line.
std::string paint_wrapped(const TableCell& cell, std::size_t start, const Palette& palette) {
  constexpr std::size_t least_room = 20;
  if (palette.columns < start + least_room) return palette.paint(cell.tone, cell.text);
  std::vector<std::string> lines;
  for (const std::string& word : split(cell.text, ' ')) {
    const bool fits = !lines.empty() && start + display_width(lines.back() + ' ' + word) <= palette.columns;
    if (fits) {
      lines.back() += ' ' + word;
    } else {
      lines.push_back(word);
    }
  }
  for (std::string& line : lines) line = palette.paint(cell.tone, line);
  return fmt::format("{}", fmt::join(lines, '\n' + std::string(start, ' ')));
}

}  // namespace

Palette Palette::for_descriptor(int descriptor) {
  Palette palette;
  palette.colours_ =
      isatty(descriptor) != 0 && environment_value("NO_COLOR").empty() && environment_value("TERM") != "dumb";
  if (winsize size{}; ioctl(descriptor, TIOCGWINSZ, &size) == 0) palette.columns = size.ws_col;
  return palette;
}

std::string Palette::paint(Tone tone, std::string_view text) const {
  constexpr std::array codes = {"", "1", "2", "32", "1;33", "1;31", "36"};
  if (!colours_ || tone == Tone::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

Table::Table(const std::vector<std::string>& headings) : rows_(1) {
  for (const std::string& heading : headings) {
    right_aligned_.push_back(heading.starts_with('>'));
    rows_[0].push_back({heading.substr(right_aligned_.back() ? 1 : 0), Tone::strong});
  }
}

std::string Table::render(const Palette& palette, std::string_view indent) const {
  std::vector<std::size_t> widths(right_aligned_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], display_width(row[column].text));
  }
  std::string text;
  for (const auto& row : rows_) {
    text += indent;
    std::size_t start = indent.size();
    for (std::size_t column = 0; column < row.size(); start += widths[column++] + 2) {
      const std::string padding(widths[column] - display_width(row[column].text), ' ');
      const bool may_wrap = column + 1 == row.size() && !right_aligned_[column];
      const std::string cell = may_wrap ? paint_wrapped(row[column], start, palette)
                                        : palette.paint(row[column].tone, row[column].text);
      text += (right_aligned_[column] ? padding + cell : cell + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace warpgrade
