// What the columns of a roster or of a platform's grade sheet mean, in the languages that are known.
#pragma once

#include <optional>

#include "system/text/sheet.hpp"

namespace warpgrade {

enum class Role : std::uint8_t {
  id,
  login,
  email,
  canvas,
  participant,
  name,
  first_name,
  last_name,
  team,
  group,  // a team only where a platform says so, as it is as often a lab section
  time,
  grade,
  max,
  feedback,
  changeable,
};

enum class Platform : std::uint8_t { other, canvas, moodle };

// The headings that the user has named.
using ColumnNames = std::map<Role, std::string>;
// From "ROLE=HEADING", or a heading alone for the grade. Throws InputError.
ColumnNames parse_column_names(const std::vector<std::string>& words);

struct ClassSheet : Sheet {
  Platform platform = Platform::other;
  std::map<Role, std::size_t> columns;
  std::optional<SheetRow> points_possible;  // Canvas's row of maxima; it is not among `rows`

  bool has(Role role) const { return columns.contains(role); }
  // Empty if there is no such column.
  const std::string& text(const SheetRow& row, Role role) const;
};

// Throws InputError if no column tells who a row is.
ClassSheet read_class_sheet(const fs::path& file, const ColumnNames& names);

}  // namespace warpgrade
