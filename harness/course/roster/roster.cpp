#include "course/roster/roster.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

bool is_blank_cell(std::string_view text) {
  return text.empty() || text == "-" || text == "#" || lower_case(text) == "n/a";
}

// A spreadsheet shows 123456789012 as 1.23457E+11, and saves what it shows.
bool is_rounded_number(const std::string& text) {
  const std::size_t exponent = text.find("E+");
  return exponent != std::string::npos && typed_number(text.substr(0, exponent)) &&
         is_digits(text.substr(exponent + 2));
}

std::string name_in(const ClassSheet& sheet, const SheetRow& row) {
  std::string first = sheet.text(row, Role::first_name);
  std::string last = sheet.text(row, Role::last_name);
  // Beside "Vorname" or "Surname", "Name" is the other half.
  if (sheet.has(Role::first_name) != sheet.has(Role::last_name)) {
    const std::string& other = sheet.text(row, Role::name);
    if (contains(other, first + last)) return other;
    (sheet.has(Role::first_name) ? last : first) = other;
  }
  const std::string joined(trim(first + " " + last));
  return joined.empty() ? sheet.text(row, Role::name) : joined;
}

Person person_in(const ClassSheet& sheet, const SheetRow& row, const std::string& task) {
  Person person{printable_line(name_in(sheet, row))};
  if (is_blank_cell(person.name)) person.name.clear();
  for (const auto& [role, kind] : {std::pair(Role::id, IdKind::id),
                                   {Role::login, IdKind::login},
                                   {Role::email, IdKind::email},
                                   {Role::canvas, IdKind::canvas}}) {
    std::string value = printable_line(sheet.text(row, role));
    if (is_rounded_number(value)) {
      throw InputError(
          fmt::format("{}: a spreadsheet has rounded the id to {}; download the file again, or format "
                      "the column as text before saving",
                      sheet.place_of(row), value));
    }
    if (value.ends_with(".0") && is_digits(value.substr(0, value.size() - 2))) value.resize(value.size() - 2);
    if (!is_blank_cell(value)) person.ids.push_back({kind, value.starts_with('#') ? value.substr(1) : value});
  }
  const std::string& participant = sheet.text(row, Role::participant);
  const std::string number = participant.substr(participant.find_last_not_of("0123456789") + 1);
  if (!number.empty() && !task.empty()) person.ids.push_back({IdKind::participant, number, task});
  // Under blind marking the name is the participant's number again.
  if (!number.empty() && person.name.ends_with(number)) person.name.clear();
  return person;
}

void check_agreement(const Directory& directory, const Person& person, const Match& match,
                     const std::string& place) {
  for (const StudentId known : match.students) {
    const Student& student = directory.at(known);
    if (!are_distinct(person, student) && !are_distinct(directory.at(match.students.front()), student))
      continue;
    throw InputError(fmt::format(
        "{}: {} shares one id with {}, but not another; correct the row, or forget the wrong id with "
        "'warpgrade roster --forget ID'",
        place, describe(person), student.introduction()));
  }
}

// Two rows of one name and no id would become two students whom no download can tell apart.
void refuse_bare_namesakes(const ClassSheet& sheet, const std::vector<Person>& people) {
  std::map<std::vector<std::string>, int> lines;
  for (std::size_t row = 0; row < people.size() && sheet.platform != Platform::moodle; ++row) {
    if (people[row].name.empty() || !people[row].ids.empty()) continue;
    const auto [first, is_first] = lines.emplace(name_words(people[row].name), sheet.rows[row].line);
    if (is_first) continue;
    throw InputError(
        fmt::format("{}: '{}' is on line {} too, and no id tells them apart; remove the row, or name a "
                    "column with --column "
                    "id=HEADING or last_name=HEADING",
                    sheet.place_of(sheet.rows[row]), people[row].name, first->second));
  }
}

void note_unused_columns(const ClassSheet& sheet, std::vector<std::string>& notes) {
  const bool lacks_half_of_name =
      !sheet.has(Role::name) && sheet.has(Role::first_name) != sheet.has(Role::last_name);
  if (sheet.columns.begin()->first < Role::name && !lacks_half_of_name) return;
  std::vector<std::string> unused = sheet.headings();
  for (const auto& [role, column] : sheet.columns) unused[column].clear();
  std::erase(unused, "");
  if (unused.empty()) return;
  notes.push_back(
      fmt::format("{}: no column is known to hold {}; if one of '{}' does, add --column {}=HEADING",
                  sheet.file.string(), lacks_half_of_name ? "the other half of the name" : "an id",
                  printable_line(fmt::format("{}", fmt::join(unused, "', '"))),
                  !lacks_half_of_name           ? "id"
                  : sheet.has(Role::first_name) ? "last_name"
                                                : "first_name"));
}

// "Exported on 2 March" below a list whose students have ids.
bool is_footer(const ClassSheet& sheet, const Person& person) {
  return sheet.columns.begin()->first < Role::participant && person.ids.empty() &&
         sheet.platform == Platform::other && person.name.find_first_of("0123456789:") != std::string::npos;
}

}  // namespace

std::vector<Person> people_in(const ClassSheet& sheet, const std::string& task) {
  std::vector<Person> people;
  std::map<std::pair<IdKind, std::string>, std::size_t> owners;
  for (const SheetRow& row : sheet.rows) {
    const Person& person = people.emplace_back(person_in(sheet, row, task));
    for (const Identifier& id : person.ids) {
      const std::size_t first =
          owners.emplace(std::pair(id.kind, comparable_id(id.value)), people.size() - 1).first->second;
      if (!are_distinct(people[first], person) && name_words(people[first].name) == name_words(person.name))
        continue;
      throw InputError(fmt::format("{}: {} has the {} '{}', as has {} on line {}", sheet.place_of(row),
                                   describe(person), name_of(id.kind), id.value, describe(people[first]),
                                   sheet.rows[first].line));
    }
  }
  return people;
}

std::optional<Moment> time_in(const ClassSheet& sheet, const SheetRow& row, Role role) {
  const std::string& text = sheet.text(row, role);
  try {
    return is_blank_cell(text) ? std::nullopt : std::optional(parse_moment(text));
  } catch (const InputError& problem) {
    throw InputError(fmt::format("{}: {}", sheet.place_of(row), problem.what()));
  }
}

std::string group_advice(const std::string& nickname, const std::string& name, const std::string& canvas_id) {
  return fmt::format(
      "'{}' is not the name of user {}, {}. If it is a group, its other members get nothing until you enter "
      "the teams and "
      "grade again: warpgrade roster GROUPS.csv --column team=group_name",
      nickname, canvas_id, name);
}

Enrolment enrol(Directory& directory, const ClassSheet& sheet, const std::string& task) {
  const std::vector<Person> people = people_in(sheet, task);
  const std::vector<Match> matches = directory.match(people);
  refuse_bare_namesakes(sheet, people);
  Enrolment enrolment{.notes = sheet.notes};
  note_unused_columns(sheet, enrolment.notes);
  for (std::size_t index = 0; index < people.size(); ++index) {
    const Person& person = people[index];
    const std::string place = sheet.place_of(sheet.rows[index]);
    if (describe(person).empty() || is_footer(sheet, person)) {
      enrolment.notes.push_back(fmt::format("{}: left out, as the row names nobody", place));
      continue;
    }
    // An earlier row may have added or merged this very person.
    Match match = directory.match({person}).front();
    if (!match.by_id) match = matches[index];
    if (!match.by_id && !match.students.empty() && !match.is_certain() && person.ids.empty()) {
      throw InputError(fmt::format("{}: '{}' could be {}; add a column of ids", place, person.name,
                                   directory.list(match.students)));
    }
    if (match.by_id) check_agreement(directory, person, match, place);
    const bool is_known = match.by_id || match.is_certain();
    const StudentId student = is_known ? match.students.front() : directory.add(person);
    if (!is_known && !match.students.empty()) {
      enrolment.notes.push_back(
          fmt::format("{}: {} may be {}, and is kept apart; if they are one person, say so with "
                      "'warpgrade roster --same A --same B'",
                      place, directory.at(student).introduction(), directory.list(match.students)));
    }
    for (std::size_t other = 1; match.by_id && other < match.students.size(); ++other) {
      enrolment.notes.push_back(fmt::format("{}: the row shows that {} is {}; they are one student now",
                                            place, directory.at(match.students[other]).handle,
                                            directory.at(student).handle));
      directory.merge(student, match.students[other]);
    }
    directory.learn(student, person);
    directory.enrol(student, true);
    if (const std::string& team = sheet.text(sheet.rows[index], Role::team); sheet.has(Role::team))
      directory.set_team(student, task, is_blank_cell(team) ? "" : printable_line(team));
    enrolment.students[index] = student;
    enrolment.added += is_known ? 0 : 1;
  }
  return enrolment;
}

}  // namespace warpgrade
