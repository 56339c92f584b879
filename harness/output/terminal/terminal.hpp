// Colours and tables for a terminal or a pipe.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpgrade {

enum class Tone : std::uint8_t { plain, strong, faint, good, doubtful, bad, remark };

class Palette {
 public:
  // Colours only on a terminal, and never with NO_COLOR or TERM=dumb.
  static Palette for_descriptor(int descriptor);

  std::string paint(Tone tone, std::string_view text) const;

  std::size_t columns = 0;  // of the terminal; 0 elsewhere

 private:
  bool colours_ = false;
};

struct TableCell {
  std::string text;
  Tone tone = Tone::plain;
};

class Table {
 public:
  // A heading that starts with '>' is that of a column aligned to the right.
  explicit Table(const std::vector<std::string>& headings);

  void add(std::vector<TableCell> row) { rows_.push_back(std::move(row)); }
  // On a terminal, a last cell that is too long is broken between words.
  std::string render(const Palette& palette, std::string_view indent = "") const;

 private:
  std::vector<bool> right_aligned_;
  std::vector<std::vector<TableCell>> rows_;
};

}  // namespace warpgrade
