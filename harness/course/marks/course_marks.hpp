// The marks of a whole course, read from its gradebook under its policy.
#pragma once

#include "course/gradebook/gradebook.hpp"
#include "course/marks/late_days.hpp"
#include "course/marks/totals.hpp"

namespace warpgrade {

// A course's course.yaml, as it is now.
struct PolicyFile {
  fs::path course;  // empty if there is none
  std::optional<std::string> text;
  CoursePolicy policy;
};
// Throws InputError with every problem of the file.
PolicyFile read_policy_file(const fs::path& course);

// Its marks point into it. They are read a task at a time, which keeps a large course small in memory. After
// the gradebook has changed, `mark_for` is still right, but everything else needs a new object.
class CourseMarks {
 public:
  CourseMarks(Gradebook& gradebook, PolicyFile file);
  CourseMarks(const CourseMarks&) = delete;
  CourseMarks& operator=(const CourseMarks&) = delete;

  Gradebook& gradebook() const { return gradebook_; }
  const Directory& directory() const { return directory_; }
  // The course's folder; empty if it is elsewhere.
  const fs::path& folder() const { return file_.course; }
  // Those that count: not retired, and not left empty by withdrawals.
  const std::vector<TaskRecord>& tasks() const { return tasks_; }
  // Whether it counts or not. Throws InputError if it has never been graded.
  const TaskRecord& task(const std::string& name) const;

  // The record with the policy that is in force: the course's own, but for a task that is released or whose
  // course is elsewhere.
  TaskRecord with_policy_in_force(TaskRecord task) const;
  TaskPolicy policy_of(const TaskRecord& task) const;
  // For what concerns all tasks: weights, the scale and the budget of late days.
  CoursePolicy course_policy() const;

  TaskMarks marks_for(const std::string& task, Unassessed unassessed = Unassessed::stay) const;
  Mark mark_for(const std::string& task, StudentId student) const;

 private:
  Gradebook& gradebook_;
  PolicyFile file_;
  Directory directory_;
  std::vector<TaskRecord> all_tasks_;
  std::vector<TaskRecord> tasks_;
  mutable std::once_flag ledger_made_;
  mutable LateDayLedger ledger_;  // of the whole class, which takes reading every task
};

}  // namespace warpgrade
