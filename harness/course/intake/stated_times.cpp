#include "course/intake/stated_times.hpp"

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// A spreadsheet may hold the day and the time of day in two columns. The day alone would make late work on
// time.
void refuse_time_in_other_column(const ClassSheet& sheet, const SheetRow& row) {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (!contains(row.text(column), ":") || !moment_in(sheet.text(row, Role::time) + " " + row.text(column)))
      continue;
    throw InputError(fmt::format(
        "{}: the day and the time of day '{}' are in two columns; join them, as in 2027-03-02 23:59",
        sheet.place_of(row), row.text(column)));
  }
}

}  // namespace

std::map<StudentId, Moment> read_stated_times(const ClassSheet& sheet, const Directory& directory,
                                              const Teams& teams, const std::string& task,
                                              std::vector<Remark>& remarks) {
  if (!sheet.has(Role::time))
    throw InputError(
        fmt::format("{} has no column of times; name it with --column time=HEADING", sheet.file.string()));
  for (const std::string& note : sheet.notes) remarks.push_back({"", note});
  const std::vector<Person> people = people_in(sheet, task);
  const std::vector<Match> matches = directory.match(people);
  std::map<StudentId, Moment> times;
  for (std::size_t row = 0; row < people.size(); ++row) {
    const std::optional<Moment> time = time_in(sheet, sheet.rows[row]);
    if (!time) continue;
    if (time->precision == std::chrono::days(1)) refuse_time_in_other_column(sheet, sheet.rows[row]);
    const std::string place = sheet.place_of(sheet.rows[row]);
    const std::string who = describe(people[row]);
    std::vector<StudentId> students =
        matches[row].students.empty() ? directory.candidates_for(who) : matches[row].students;
    if (students.size() > 1)
      throw InputError(
          fmt::format("{}: '{}' could be {}; give one of their ids", place, who, directory.list(students)));
    if (students.empty() && teams.contains(folded(who))) students = teams.at(folded(who));
    if (students.empty())
      remarks.push_back(
          {place, fmt::format("this time is not used, as there is no student '{}'", who), true});
    for (const StudentId student : students) {
      if (times.emplace(student, *time).first->second != *time)
        throw InputError(fmt::format("{}: {} has another time in an earlier row", place, who));
    }
  }
  return times;
}

}  // namespace warpgrade
