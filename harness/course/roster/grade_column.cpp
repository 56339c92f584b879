#include "course/roster/grade_column.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct Assignment {
  std::size_t column = 0;
  std::string name;
  std::string max;
};

// As Canvas, Blackboard and Brightspace head an assignment's column.
std::optional<Assignment> assignment_in(const ClassSheet& sheet, std::size_t column) {
  static const std::regex canvas(R"((.*) \(\d+\)())");
  static const std::regex blackboard(R"((.*) \[Total Pts: (?:up to )?([\d.,]+).*)");
  static const std::regex brightspace(R"((.*) Points Grade(?: <.*MaxPoints:([\d.,]+).*)?)");
  constexpr std::size_t longest = 400;
  const std::string& heading = sheet.header.text(column);
  std::smatch part;
  for (const std::regex* form : {&canvas, &blackboard, &brightspace}) {
    if ((form == &canvas) != (sheet.platform == Platform::canvas) || heading.size() > longest) continue;
    if (std::regex_match(heading, part, *form)) return Assignment{column, part[1], part[2]};
  }
  return std::nullopt;
}

// "Lab 2: Matmul" names the task matmul, and "Lab 12" does not name lab1.
bool names_task(const std::string& heading, const std::string& task) {
  const std::vector<std::string> words = folded_words(heading);
  const std::string wanted = folded(task);
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string run;
    for (std::size_t word = first; word < words.size() && run.size() < wanted.size(); ++word)
      run += words[word];
    if (run == wanted && !run.empty()) return true;
  }
  return false;
}

struct ColumnCandidates {
  std::vector<Assignment> assignments;  // all of the sheet's
  std::vector<Assignment> exact;        // headed by the task's name or title
  std::vector<Assignment> fitting;      // whose heading holds one of those
};

ColumnCandidates candidates_for(const ClassSheet& sheet, const TaskRecord* task) {
  ColumnCandidates candidates;
  auto& [assignments, exact, fitting] = candidates;
  for (std::size_t column = 0; column < sheet.header.cells.size(); ++column) {
    const std::optional<Assignment> assignment = assignment_in(sheet, column);
    if (assignment) assignments.push_back(*assignment);
    const std::string name = assignment ? assignment->name : sheet.header.text(column);
    for (const std::string& called :
         task != nullptr ? std::vector{task->name, task->title} : std::vector<std::string>{"total"}) {
      if (!names_task(name, called) || (!assignment && folded(name) != folded(called))) continue;
      (folded(name) == folded(called) ? exact : fitting).push_back({column});
      break;
    }
  }
  return candidates;
}

std::size_t choose_column(const ClassSheet& sheet, const TaskRecord* task,
                          const std::vector<TaskRecord>& tasks) {
  auto [assignments, exact, fitting] = candidates_for(sheet, task);
  // The only assignment will do, unless it is named after another task.
  std::vector<Assignment> any = assignments;
  for (const TaskRecord& other : tasks) {
    if (any.size() == 1 &&
        (names_task(any.front().name, other.name) || names_task(any.front().name, other.title)))
      any.clear();
  }
  for (const std::vector<Assignment>* candidates : {&exact, &fitting, &any}) {
    if (candidates->size() == 1) return candidates->front().column;
    if (!candidates->empty()) break;
  }
  if (assignments.empty() && sheet.has(Role::grade)) return sheet.columns.at(Role::grade);
  std::vector<std::string> headings = assignments.empty() ? sheet.headings() : std::vector<std::string>();
  for (const Assignment& assignment : assignments) headings.push_back(sheet.header.text(assignment.column));
  throw InputError(fmt::format("cannot tell which column of {} is for {}; name one of '{}' with --column",
                               sheet.file.string(), task != nullptr ? task->name : "the total",
                               fmt::join(headings, "', '")));
}

// Whether the first number with a fraction has a decimal comma.
std::optional<bool> comma_in(const std::vector<std::string>& numbers) {
  for (const std::string& number : numbers) {
    const std::size_t sign = number.find_last_of(".,");
    if (sign != std::string::npos && sheet_number(number)) return number[sign] == ',';
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> sheet_number(const std::string& text) {
  if (!contains(text, ".") || !contains(text, ",")) return typed_number(text);
  return typed_number(replace_all(text, text.rfind('.') > text.rfind(',') ? "," : ".", ""));
}

bool is_exemption(const std::string& cell, Platform platform) {
  const std::string word = folded(cell);
  return word == "ex" || word == "excused" || word == "exempt" ||
         (word == "na" && platform == Platform::canvas);
}

std::vector<std::size_t> exempt_rows(const ClassSheet& sheet, const TaskRecord& task) {
  const ColumnCandidates candidates = candidates_for(sheet, &task);
  const std::vector<Assignment>& named = candidates.exact.empty() ? candidates.fitting : candidates.exact;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < sheet.rows.size() && named.size() == 1; ++row) {
    if (is_exemption(sheet.rows[row].text(named.front().column), sheet.platform)) rows.push_back(row);
  }
  return rows;
}

GradeColumn find_grade_column(const ClassSheet& sheet, const TaskRecord* task,
                              const std::vector<TaskRecord>& tasks, bool is_named) {
  if (sheet.platform == Platform::moodle && sheet.has(Role::scale) && !sheet.has(Role::max))
    throw InputError(
        fmt::format("{} is graded on a scale, and Moodle takes only that scale's words; set the assignment's "
                    "grade type to Point, and "
                    "download the worksheet again",
                    sheet.file.string()));
  const bool is_plain = is_named || (sheet.platform == Platform::moodle && sheet.has(Role::grade));
  GradeColumn column{is_plain ? sheet.columns.at(Role::grade) : choose_column(sheet, task, tasks)};
  const std::optional<Assignment> assignment = assignment_in(sheet, column.index);
  std::vector<std::string> numbers = {sheet.points_possible ? sheet.points_possible->text(column.index)
                                      : assignment          ? assignment->max
                                                            : ""};
  if (!numbers.front().empty()) {
    column.max = sheet_number(numbers.front());
    if (!column.max)
      throw InputError(fmt::format("the column '{}' takes no grades: its maximum is '{}'",
                                   sheet.header.text(column.index), numbers.front()));
  }
  for (const SheetRow& row : sheet.rows)
    numbers.insert(numbers.end(), {sheet.text(row, Role::max), row.text(column.index)});
  // Spreadsheets separate with semicolons just where they write a decimal comma.
  column.has_decimal_comma = comma_in(numbers).value_or(sheet.separator == ';');
  return column;
}

}  // namespace warpgrade
