// Reads staff's own list of when students or teams handed in, as given with --times.
#pragma once

#include "course/intake/submission.hpp"
#include "course/roster/roster.hpp"

namespace warpgrade {

// The members of each team, by its folded name.
using Teams = std::map<std::string, std::vector<StudentId>>;

// `remarks` gains the rows that are not used. Throws InputError for a row that is ambiguous.
std::map<StudentId, Moment> read_stated_times(const ClassSheet& sheet, const Directory& directory,
                                              const Teams& teams, const std::string& task,
                                              std::vector<Remark>& remarks);

}  // namespace warpgrade
