#include "report/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "os/files.hpp"
#include "text/encoding.hpp"

namespace warpgrade {

Palette Palette::for_descriptor(int descriptor) {
  Palette palette;
  palette.colours_ =
      isatty(descriptor) != 0 && environment_value("NO_COLOR").empty() && environment_value("TERM") != "dumb";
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
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - display_width(row[column].text), ' ');
      const std::string cell = palette.paint(row[column].tone, row[column].text);
      text += (right_aligned_[column] ? padding + cell : cell + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace warpgrade
