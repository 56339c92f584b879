// Freezes a task's marks, and keeps marks that are not ready from leaving the gradebook.
#pragma once

#include "course/marks/changes.hpp"
#include "course/marks/outdated.hpp"

namespace warpgrade {

// The task as its folder has it now. Nothing if it cannot be compared with the gradebook: the folder is gone,
// the spec is broken, or the course lacks the secret seed that the task was graded with.
// `folder` is empty for a task that is in the course's assignments/.
std::optional<Task> current_task(const CourseMarks& course, const TaskRecord& task, const fs::path& folder);

// For one task or, if `task` is empty, for all.
std::vector<OutdatedMarks> outdated_marks(const CourseMarks& course, const std::string& task,
                                          const fs::path& folder, Scrutiny scrutiny);

// "4 marks of matmul were made under an older version of the task (ada; ben; ...)".
std::string outdated_message(const OutdatedMarks& outdated);
// Throws InputError, starting with `consequence`, if any mark is outdated.
void refuse_outdated(const OutdatedMarks& outdated, std::string_view consequence);

struct ReleaseOutcome {
  std::size_t marks = 0;
  std::size_t unfinished = 0;  // pending or under review
  std::size_t flagged_low = 0;
  std::vector<MarkChange> changes;  // that an interrupted grade made, and never told of
};

// `current` is as for `find_outdated`. Throws InputError if a submission is not graded yet or is outdated.
ReleaseOutcome release(Gradebook& gradebook, const PolicyFile& policy, const std::string& task,
                       const Task* current, const std::string& who, const DescribeChange& describe);

}  // namespace warpgrade
