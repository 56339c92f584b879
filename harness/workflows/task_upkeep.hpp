// Keeps a gradebook in step with its course: tasks that are renamed or retired, and the secret seed.
#pragma once

#include "course/marks/changes.hpp"

namespace warpgrade {

// The tasks that count in the totals, and that the course's assignments/ does not hold.
std::vector<std::string> tasks_without_folder(const CourseMarks& course);

// Gives the task's attempts, adjustments and release to the new name, joining them with what has been graded
// under that name. Returns the marks that differ from the old task's. Throws InputError.
std::vector<MarkChange> rename_task(Gradebook& gradebook, const PolicyFile& policy,
                                    const std::string& old_name, const std::string& new_name,
                                    const DescribeChange& describe);

// A retired task keeps its records, but is left out of the totals and of exports of the whole course. Returns
// the marks of other tasks that move as late days are given back or taken again.
std::vector<MarkChange> set_retired(Gradebook& gradebook, const PolicyFile& policy, const std::string& task,
                                    bool is_retired, const DescribeChange& describe);

// Throws InputError if the task in `folder` would get another secret seed than the gradebook was graded
// with. Hidden cases would then have other data, and marks could move for no fault of the students.
void refuse_another_seed(Gradebook& gradebook, const fs::path& folder);

}  // namespace warpgrade
