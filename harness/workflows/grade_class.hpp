// Grades a class: enters a download, grades what is missing, and says whose marks that moved.
#pragma once

#include "course/marks/changes.hpp"
#include "workflows/jobs.hpp"
#include "workflows/registration.hpp"

namespace warpgrade {

struct BatchOutcome {
  std::size_t unfinished = 0;       // submissions that are still at work elsewhere
  std::vector<std::string> faults;  // the grader's own
};

// Grades the task's attempts on this machine, and commits each result as it is ready. `fresh` ignores stored
// evidence.
BatchOutcome grade_attempts(Gradebook& gradebook, const Task& task, const Examiner& examine, bool fresh);

struct GradeOutcome {
  Registration registration;
  BatchOutcome batch;
  // Since before the first of the runs that it took to finish, so an interrupted run hides no move.
  std::vector<MarkChange> changes;
};

// `run_batch` is `grade_attempts`, or a step on a cluster. Throws InputError if the task is released.
GradeOutcome grade_class(Gradebook& gradebook, const Task& task, const PolicyFile& policy,
                         const Intake& intake, const std::function<BatchOutcome()>& run_batch,
                         const DescribeChange& describe);

// Enters in the students' histories what has moved since a grade of the task began, and ends that grade.
// Nothing if none is unfinished. To be called within a change of the gradebook.
std::vector<MarkChange> record_moves_since_baseline(Gradebook& gradebook, const std::string& task,
                                                    const PolicyFile& policy, const DescribeChange& describe);

// Shows `inspect` the class as it would be with the download entered. Nothing is graded or stored.
void preview_download(Gradebook& gradebook, const Task& task, const PolicyFile& policy, const Intake& intake,
                      const std::function<void(const Registration&, const TaskMarks&)>& inspect);

// Whether the grader ran the attempt that counts, and could not judge it.
bool is_unjudged(const Mark& mark);

}  // namespace warpgrade
