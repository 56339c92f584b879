#include "output/exports/sheet_cells.hpp"

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {

// Moodle takes a comment as HTML.
std::string feedback_cell(std::vector<std::string> lines, Platform platform) {
  if (platform != Platform::moodle) return inert_text(fmt::format("{}", fmt::join(lines, "\n")));
  for (std::string& line : lines) {
    for (const auto& [sign, entity] : {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\n", "<br>"}})
      line = replace_all(line, sign, entity);
  }
  return fmt::format("{}", fmt::join(lines, "<br>"));
}

bool is_locked(const ClassSheet& sheet, const SheetRow& row) {
  return contains(" no nein non nao nee ", " " + folded(sheet.text(row, Role::changeable)) + " ");
}

}  // namespace warpgrade
