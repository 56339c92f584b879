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

std::optional<Moment> time_in(const ClassSheet& sheet, const SheetRow& row) {
  const std::string& text = sheet.text(row, Role::time);
  try {
    return is_blank_cell(text) ? std::nullopt : std::optional(parse_moment(text));
  } catch (const InputError& problem) {
    throw InputError(fmt::format("{}: {}", sheet.place_of(row), problem.what()));
  }
}

Enrolment enrol(Directory& directory, const ClassSheet& sheet, const std::string& task) {
  const std::vector<Person> people = people_in(sheet, task);
  const std::vector<Match> matches = directory.match(people);
  Enrolment enrolment;
  for (std::size_t index = 0; index < people.size(); ++index) {
    const Person& person = people[index];
    const std::string place = sheet.place_of(sheet.rows[index]);
    if (describe(person).empty()) {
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
