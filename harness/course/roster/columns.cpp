#include "course/roster/columns.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::optional<std::size_t> column_headed(const Sheet& sheet, const std::string& word) {
  const auto& cells = sheet.header.cells;
  const auto found =
      std::ranges::find_if(cells, [&](const SheetCell& cell) { return folded(cell.text) == word; });
  return found == cells.end() ? std::nullopt : std::optional<std::size_t>(found - cells.begin());
}

// "Lab 2" is enough for "Lab 2 (7731)".
bool is_called(const std::string& heading, const std::string& given) {
  const std::vector<std::string> words = folded_words(heading);
  const std::vector<std::string> first = folded_words(given);
  return !first.empty() && std::ranges::mismatch(first, words).in1 == first.end();
}

std::size_t named_column(const Sheet& sheet, const std::string& given) {
  const std::vector<std::string> headings = sheet.headings();
  if (const auto exact = std::ranges::find(headings, given); exact != headings.end())
    return exact - headings.begin();
  if (const auto column = column_headed(sheet, folded(given))) return *column;
  std::vector<std::string> fitting;
  std::ranges::copy_if(headings, std::back_inserter(fitting),
                       [&](const auto& heading) { return is_called(heading, given); });
  if (fitting.size() == 1) return named_column(sheet, fitting.front());
  if (fitting.empty())
    throw InputError(
        fmt::format("{} has no column '{}'{}", sheet.file.string(), given, suggest(given, headings)));
  throw InputError(fmt::format("in {}, '{}' could be the column '{}'", sheet.file.string(), given,
                               fmt::join(fitting, "' or '")));
}

// Moodle writes "Participant 7001" in the user's language, at times without the space.
bool is_participant(const std::string& text) {
  const std::size_t last_letter = text.find_last_not_of("0123456789");
  return last_letter != std::string::npos && last_letter >= 3 && last_letter + 1 < text.size();
}

bool is_row_of_maxima(const SheetRow& row) {
  return std::ranges::any_of(row.cells,
                             [](const SheetCell& cell) { return folded(cell.text) == "pointspossible"; });
}

// Canvas heads an assignment's column "Lab 2 (7731)". Student, ID and Section alone are anybody's roster.
bool is_canvas_heading(const std::string& heading) {
  const std::size_t open = heading.rfind(" (");
  return contains(" sisuserid sisloginid currentscore ", " " + folded(heading) + " ") ||
         (open != std::string::npos && heading.ends_with(')') &&
          is_digits(heading.substr(open + 2, heading.size() - open - 3)));
}

bool recognise_canvas(ClassSheet& sheet) {
  const auto id = column_headed(sheet, "id");
  const auto name = column_headed(sheet, sheet.has(Role::last_name) ? "lastname" : "student");
  const auto maxima = std::ranges::find_if(sheet.rows, is_row_of_maxima);
  const bool has_its_columns =
      column_headed(sheet, "section") && std::ranges::any_of(sheet.headings(), is_canvas_heading);
  if (!id || !name || (maxima == sheet.rows.end() && !has_its_columns)) return false;
  sheet.platform = Platform::canvas;
  if (sheet.has(Role::id) && sheet.columns.at(Role::id) == *id) sheet.columns.erase(Role::id);
  sheet.columns[Role::canvas] = *id;
  if (maxima != sheet.rows.end()) sheet.points_possible = *maxima;
  // Below the header stand rows about the columns, and at the end Canvas's own "Test Student".
  std::erase_if(sheet.rows, [&](const SheetRow& row) {
    return is_row_of_maxima(row) || (row.text(*name).empty() && row.text(*id).empty()) ||
           folded(row.text(*name) + sheet.text(row, Role::first_name)) == "studenttest";
  });
  return true;
}

void recognise_moodle(ClassSheet& sheet) {
  const std::size_t first = sheet.has(Role::participant) ? sheet.columns.at(Role::participant)
                                                         : column_headed(sheet, "id").value_or(0);
  const bool is_moodle =
      (sheet.has(Role::participant) ||
       (sheet.has(Role::grade) &&
        (sheet.has(Role::max) || sheet.has(Role::time) || sheet.has(Role::scale)))) &&
      std::ranges::any_of(sheet.rows, [&](const SheetRow& row) { return is_participant(row.text(first)); });
  if (sheet.has(Role::participant) && !is_moodle) sheet.columns.emplace(Role::id, first);
  sheet.columns.erase(Role::participant);
  if (!is_moodle) return;
  sheet.platform = Platform::moodle;
  if (sheet.has(Role::id) && sheet.columns.at(Role::id) == first) sheet.columns.erase(Role::id);
  sheet.columns[Role::participant] = first;
  // French and Portuguese for the grade. In anybody's own sheet they are as likely to head remarks.
  for (const char* heading : {"note", "nota"}) {
    if (const auto column = column_headed(sheet, heading)) sheet.columns.emplace(Role::grade, *column);
  }
}

// "Total", "Average:" or "Total: 24 students" in the row's first cell that holds anything.
bool is_summary_row(const SheetRow& row) {
  const auto first = std::ranges::find_if_not(row.cells, &std::string::empty, &SheetCell::text);
  std::vector<std::string> words = folded_words(first->text);
  std::erase_if(words, [](const std::string& word) {
    return is_digits(word) || contains(" students rows grand class ", " " + word + " ");
  });
  return words.size() == 1 &&
         contains(" total totals totale subtotal gesamt summe sum count average mean median media ",
                  " " + words[0] + " ");
}

// A second header, as in another language.
bool is_heading_row(const SheetRow& row) {
  return row.cells.size() > 1 &&
         std::ranges::all_of(
             row.cells,
             [](const SheetCell& cell) { return cell.text.empty() || !roles_of({cell.text}).empty(); }) &&
         std::ranges::count(row.cells, "", &SheetCell::text) + 1 < std::ssize(row.cells);
}

void leave_out_other_rows(ClassSheet& sheet) {
  std::erase_if(sheet.rows, [&](const SheetRow& row) {
    // "Sum" is a surname too.
    const bool is_somebody = contains(sheet.text(row, Role::email), "@") ||
                             (!sheet.text(row, Role::first_name).empty() &&
                              !sheet.text(row, Role::last_name).empty() && !typed_number(row.text(1)));
    if (!is_heading_row(row) && (is_somebody || !is_summary_row(row))) return false;
    sheet.notes.push_back(fmt::format("{}: left out, as the row is no student", sheet.place_of(row)));
    return true;
  });
}

void note_assumed_encoding(ClassSheet& sheet) {
  if (sheet.saved.is_unicode) return;
  const auto is_ascii = [](char letter) { return static_cast<unsigned char>(letter) < 0x80; };
  for (const SheetRow& row : sheet.rows) {
    for (const SheetCell& cell : row.cells) {
      if (std::ranges::all_of(cell.text, is_ascii)) continue;
      return sheet.notes.push_back(fmt::format(
          "{}: the file is not UTF-8, so its encoding is a guess: Windows-1252 gives '{}'. If that is "
          "wrong, save the file as CSV UTF-8 and enter it again",
          sheet.place_of(row), printable_line(cell.text)));
    }
  }
}

}  // namespace

const std::string& ClassSheet::text(const SheetRow& row, Role role) const {
  return row.text(has(role) ? columns.at(role) : row.cells.size());
}

ClassSheet read_class_sheet(const fs::path& file, const ColumnNames& names) {
  ClassSheet sheet{read_sheet(file, [&](const std::string& heading) {
    return !roles_of({heading}).empty() || std::ranges::any_of(names, [&](const auto& name) {
      return folded(heading) == folded(name.second);
    });
  })};
  sheet.columns = roles_of(sheet.headings());
  if (!recognise_canvas(sheet)) recognise_moodle(sheet);
  for (const auto& [role, heading] : names) {
    const std::size_t column = named_column(sheet, heading);
    std::erase_if(sheet.columns, [&](const auto& entry) { return entry.second == column; });
    sheet.columns[role] = column;
  }
  if (sheet.columns.empty() || sheet.columns.begin()->first > Role::last_name) {
    throw InputError(
        fmt::format("no column of {} tells who a row is: its headings are '{}'; name one with --column "
                    "id=HEADING, or with "
                    "login=, email= or name=",
                    file.string(), fmt::join(sheet.headings(), "', '")));
  }
  leave_out_other_rows(sheet);
  note_assumed_encoding(sheet);
  return sheet;
}

}  // namespace warpgrade
