// Adjustments as a CSV file: a row for each student, and a column for each kind of decision.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "course/marks/request_sheet.hpp"
#include "system/errors.hpp"
#include "system/text/sheet.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::array sheet_actions = {Action::attempt, Action::criterion, Action::settle,
                                      Action::extend,  Action::late_days, Action::score,
                                      Action::add,     Action::excuse,    Action::comment};

struct RequestColumn {
  std::string role;  // student, task, who, why, or an action's name
  std::string criterion;
};

std::optional<RequestColumn> request_column(const std::string& heading) {
  static const std::map<std::string, std::string> roles = {{"student", "student"},
                                                           {"id", "student"},
                                                           {"login", "student"},
                                                           {"email", "student"},
                                                           {"task", "task"},
                                                           {"who", "who"},
                                                           {"why", "why"},
                                                           {"reason", "why"},
                                                           {"score", "score"},
                                                           {"add", "add"},
                                                           {"extend", "extend"},
                                                           {"extension", "extend"},
                                                           {"latedays", "late_days"},
                                                           {"excuse", "excuse"},
                                                           {"excused", "excuse"},
                                                           {"comment", "comment"},
                                                           {"settle", "settle"},
                                                           {"attempt", "attempt"},
                                                           {"name", "name"},
                                                           {"studentid", "student"},
                                                           {"studentnumber", "student"},
                                                           {"username", "student"},
                                                           {"matricola", "student"},
                                                           {"comments", "comment"},
                                                           {"fullname", "name"},
                                                           {"studentname", "name"}};
  const std::size_t colon = heading.find(':');
  const std::string word = folded(heading.substr(0, colon));
  if (colon != std::string::npos && (word == "points" || word == "criterion"))
    return RequestColumn{"criterion", std::string(trim(heading.substr(colon + 1)))};
  return roles.contains(word) && colon == std::string::npos ? std::optional(RequestColumn{roles.at(word)})
                                                            : std::nullopt;
}

// Any other unknown heading may be a decision under another name, such as "Bonus", and must not be skipped.
bool is_for_the_reader(const Sheet& sheet, std::size_t column) {
  const auto has_word = [&](std::string_view list) {
    return std::ranges::any_of(folded_words(sheet.header.text(column)),
                               [&](const std::string& word) { return contains(list, " " + word + " "); });
  };
  // "Note" is French and German for a grade.
  if (has_word(" note "))
    return std::ranges::none_of(
        sheet.rows, [&](const SheetRow& row) { return typed_number(row.text(column)).has_value(); });
  return has_word(
      " remark remarks notes memo section team group name firstname lastname surname timestamp ticket by ");
}

std::vector<RequestColumn> request_columns(const Sheet& sheet) {
  std::vector<RequestColumn> columns;
  for (const std::string& heading : sheet.headings()) {
    std::optional<RequestColumn> column = request_column(heading);
    if (!column && is_for_the_reader(sheet, columns.size())) column = RequestColumn{"remarks"};
    if (!column && !heading.empty()) {
      std::vector<std::string> known = {"student", "task", "why", "who"};
      for (const Action action : sheet_actions)
        known.emplace_back(action == Action::criterion ? "points:CRITERION" : name_of(action));
      throw InputError(fmt::format("{}: there is no column '{}'{}\nA column headed 'remarks' is not read.",
                                   sheet.place_of(sheet.header), heading,
                                   suggest(lower_case(heading), known)));
    }
    columns.push_back(column.value_or(RequestColumn()));
  }
  // Beside an id, a name is only there for the reader.
  if (std::ranges::count(columns, "student", &RequestColumn::role) > 0) return columns;
  const auto name = std::ranges::find(columns, "name", &RequestColumn::role);
  if (name == columns.end())
    throw InputError(fmt::format("{} needs a column 'student'", sheet.file.string()));
  name->role = "student";
  return columns;
}

bool says_yes(const std::string& text, const std::string& place) {
  const std::string word = " " + folded(text) + " ";
  if (contains(" yes y x 1 true ex excused si ja oui sim vero wahr ", word)) return true;
  if (contains(" no n 0 false nein non nao falso falsch ", word)) return false;
  throw InputError(fmt::format("{}: 'excuse' is yes or no, not '{}'", place, text));
}

AdjustRequest request_in(const Sheet& sheet, const SheetRow& row, const std::vector<RequestColumn>& columns,
                         const std::string& task, Adjustment usual) {
  AdjustRequest request{sheet.place_of(row), task};
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string& text = row.text(column);
    if (text.empty()) continue;
    if (column >= columns.size() || columns[column].role.empty())
      throw InputError(
          fmt::format("{}: '{}' stands under no heading; put text that holds a {} in quotation marks",
                      request.place, text, sheet.separator));
    const std::string& role = columns[column].role;
    if (role == "student" && request.student.empty()) request.student = text;
    if (role == "task") request.task = text;
    if (role == "who") usual.who = printable_line(text);
    if (role == "why") usual.why = printable_line(text);
  }
  for (const Action action : sheet_actions) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::string& text = row.text(column);
      if (columns[column].role != name_of(action) || text.empty() ||
          (action == Action::excuse && !says_yes(text, request.place)))
        continue;
      const std::string value = action == Action::excuse ? "" : printable(replace_all(text, "\r", ""));
      request.adjustments.push_back({action, action == Action::settle ? lower_case(value) : value,
                                     columns[column].criterion, 0, usual.who, usual.why});
    }
  }
  if (request.task.empty())
    throw InputError(fmt::format("{}: no task is named, here or on the command line", request.place));
  if (request.student.empty() && !request.adjustments.empty())
    throw InputError(fmt::format("{}: the row names no student", request.place));
  return request;
}

}  // namespace

std::vector<AdjustRequest> read_requests(const fs::path& file, const std::string& task,
                                         const Adjustment& usual) {
  const Sheet sheet =
      read_sheet(file, [](const std::string& heading) { return request_column(heading).has_value(); });
  const std::vector<RequestColumn> columns = request_columns(sheet);
  std::vector<AdjustRequest> requests;
  for (const SheetRow& row : sheet.rows) {
    AdjustRequest request = request_in(sheet, row, columns, task, usual);
    if (!request.adjustments.empty()) requests.push_back(std::move(request));
  }
  if (requests.empty()) throw InputError(fmt::format("{} holds no adjustment", file.string()));
  return requests;
}

}  // namespace warpgrade
