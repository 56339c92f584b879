// Enters the exemptions of a platform's sheet, such as Canvas's EX, as adjustments.
#pragma once

#include "course/gradebook/gradebook.hpp"
#include "course/intake/upload.hpp"
#include "course/roster/columns.hpp"

namespace warpgrade {

// The task must be in the gradebook. `students` are by row. A student is excused only once, so that an undo
// lasts, and never over a score that staff have set. `remarks` gains a line for each.
void record_excuses(Gradebook& gradebook, const std::string& task, const ClassSheet& sheet,
                    const std::map<std::size_t, StudentId>& students, std::vector<Remark>& remarks);

}  // namespace warpgrade
