// CSV and tab-separated files as people save them. A sheet remembers its bytes, so that changing a cell
// changes nothing else.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "system/files.hpp"
#include "system/text/encoding.hpp"

namespace warpgrade {

struct SheetCell {
  std::string text;       // without quotes and surrounding blanks
  std::size_t start = 0;  // in the sheet's text, with them
  std::size_t end = 0;
};

struct SheetRow {
  std::vector<SheetCell> cells;
  int line = 0;

  // Empty where the row is too short.
  const std::string& text(std::size_t column) const;
};

struct Sheet {
  fs::path file;
  SavedText saved;
  char separator = ',';
  std::vector<SheetRow> preamble;  // titles above the header
  SheetRow header;
  std::vector<SheetRow> rows;  // without blank ones, rules, comments and repeated headers

  // "roster.csv:12".
  std::string place_of(const SheetRow& row) const;
  std::vector<std::string> headings() const;
};

// The header is the first row with the most headings that `is_known`, and the separator the one that gives
// it. Throws InputError if the file is no such text, holds no row, or has one with more cells than headings.
Sheet read_sheet(const fs::path& file, const std::function<bool(const std::string&)>& is_known);

// The fields of one line, without their quotes and surrounding blanks. Throws InputError.
std::vector<std::string> csv_fields(std::string_view line, char separator);

// New texts, by position in `rows` and by column. A row that is listed without any is removed.
using SheetEdits = std::map<std::size_t, std::map<std::size_t, std::string>>;
std::string edited_sheet(const Sheet& sheet, const SheetEdits& edits);

// With a leading ' if a spreadsheet would run it as a formula.
std::string inert_text(std::string text);
// One line of comma-separated, inert fields.
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace warpgrade
