// The marks of a whole course: a task's class, and the totals.
#pragma once

#include "course/gradebook/gradebook.hpp"
#include "course/marks/mark.hpp"

namespace warpgrade {

// A course's course.yaml, as it is now.
struct PolicyFile {
  fs::path course;  // empty if there is none
  std::optional<std::string> text;
  CoursePolicy policy;
};
// Throws InputError with every problem of the file.
PolicyFile read_policy_file(const fs::path& course);

struct TaskMarks {
  TaskRecord task;
  TaskPolicy policy;
  std::vector<Mark> marks;  // by handle: everybody who is enrolled or has a record
};

// Its marks point into it. They are read a task at a time, which keeps a large course small in memory.
class CourseMarks {
 public:
  CourseMarks(Gradebook& gradebook, PolicyFile file);
  CourseMarks(const CourseMarks&) = delete;
  CourseMarks& operator=(const CourseMarks&) = delete;

  Gradebook& gradebook() const { return gradebook_; }
  const Directory& directory() const { return directory_; }
  const std::vector<TaskRecord>& tasks() const { return tasks_; }
  // Throws InputError if it has never been graded.
  const TaskRecord& task(const std::string& name) const;

  // The course's own, but for a task that is released or whose course is elsewhere.
  std::string policy_text(const TaskRecord& task) const;
  TaskPolicy policy_of(const TaskRecord& task) const;
  // For weights and the scale.
  CoursePolicy course_policy() const;

  TaskMarks marks_for(const std::string& task, Unassessed unassessed = Unassessed::stay) const;
  Mark mark_for(const std::string& task, StudentId student) const;

 private:
  Gradebook& gradebook_;
  PolicyFile file_;
  Directory directory_;
  std::vector<TaskRecord> tasks_;
};

struct Score {
  Standing standing = Standing::missing;
  double points = 0;
  double max = 0;
  double bonus = 0;
};

struct Total {
  const Student* student = nullptr;
  Score total;                // on the course's scale
  std::vector<Score> scores;  // in the order of the tasks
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

 private:
  CoursePolicy policy_;
  std::vector<TaskRecord> tasks_;
  std::map<std::string, Total> students_;
};

}  // namespace warpgrade
