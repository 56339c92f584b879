// A task's marks for the whole class, and each student's total over the tasks.
#pragma once

#include "course/marks/mark.hpp"

namespace warpgrade {

struct TaskMarks {
  TaskRecord task;
  TaskPolicy policy;
  std::vector<Mark> marks;  // by handle: everybody who is enrolled or has a record
};

struct Score {
  Standing standing = Standing::missing;
  double points = 0;
  double max = 0;
  double bonus = 0;
  bool is_dropped = false;  // from the total, as one of the lowest
};

struct Total {
  const Student* student = nullptr;
  Score total;                // on the course's scale
  std::vector<Score> scores;  // in the order of the tasks
  unsigned late_days_spent = 0;
};

// Takes the tasks one after the other.
class Totals {
 public:
  explicit Totals(CoursePolicy policy) : policy_(std::move(policy)) {}

  void add(const TaskMarks& task);
  // By handle. An excused task is left out of the mean, and a missing one counts as nothing.
  std::vector<Total> finish() const;

  const CoursePolicy& policy() const { return policy_; }
  const std::vector<TaskRecord>& tasks() const { return tasks_; }
  unsigned late_days_left(const Total& total) const;

 private:
  CoursePolicy policy_;
  std::vector<TaskRecord> tasks_;
  std::map<std::string, Total> students_;
};

}  // namespace warpgrade
