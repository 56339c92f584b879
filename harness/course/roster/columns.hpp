// Reads a roster or a platform's grade sheet: which platform wrote it, and what its columns and rows are.
#pragma once

#include <optional>

#include "course/roster/headings.hpp"
#include "system/text/sheet.hpp"

namespace warpgrade {

enum class Platform : std::uint8_t { other, canvas, moodle };

struct ClassSheet : Sheet {
  Platform platform = Platform::other;
  std::map<Role, std::size_t> columns;
  std::optional<SheetRow> points_possible;  // Canvas's row of maxima; it is not among `rows`
  std::vector<std::string> notes;           // what was assumed or left out in reading it

  bool has(Role role) const { return columns.contains(role); }
  // Empty if there is no such column.
  const std::string& text(const SheetRow& row, Role role) const;
};

// Throws InputError if no column tells who a row is.
ClassSheet read_class_sheet(const fs::path& file, const ColumnNames& names);

}  // namespace warpgrade
