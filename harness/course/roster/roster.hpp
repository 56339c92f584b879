// The people in a roster or a platform's sheet, and how they join a course's directory.
#pragma once

#include "course/policy/moment.hpp"
#include "course/roster/columns.hpp"
#include "course/roster/directory.hpp"

namespace warpgrade {

// One for each row; a row that names nobody gives a person without name and ids. `task` is the one that a
// Moodle worksheet belongs to. Throws InputError for ids that a spreadsheet has spoilt or that two people
// share.
std::vector<Person> people_in(const ClassSheet& sheet, const std::string& task);

// Nothing where the cell is empty or holds a dash. Throws InputError if it cannot be read.
std::optional<Moment> time_in(const ClassSheet& sheet, const SheetRow& row, Role role = Role::time);

// What to tell staff of a Canvas file whose name is not that of the user whose id it has.
std::string group_advice(const std::string& nickname, const std::string& name, const std::string& canvas_id);

struct Enrolment {
  std::map<std::size_t, StudentId> students;  // by row
  std::size_t added = 0;
  std::vector<std::string> notes;
};

// The sheet's teams hold for `task`, or for every task if it is empty. Throws InputError if a row contradicts
// what is known.
Enrolment enrol(Directory& directory, const ClassSheet& sheet, const std::string& task);

}  // namespace warpgrade
