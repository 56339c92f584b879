#include "output/exports/selection.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

std::set<StudentId> changed_since_release(const CourseMarks& course, const TaskRecord& task) {
  const std::map<StudentId, ReleasedMark> released = course.gradebook().released_marks(task.name);
  std::set<StudentId> changed;
  for (const Mark& mark : course.marks_for(task.name).marks) {
    const auto before = released.find(mark.student->number);
    if (before == released.end() ? mark.standing != Standing::missing : before->second != as_released(mark))
      changed.insert(mark.student->number);
  }
  return changed;
}

}  // namespace

Totals Selection::visit(const std::function<void(const TaskMarks&)>& action) const {
  const std::vector<TaskRecord> tasks = task.empty() ? course.tasks() : std::vector{course.task(task)};
  if (only_changed && std::ranges::all_of(tasks, &std::string::empty, &TaskRecord::released_at))
    throw InputError(
        fmt::format("--changed compares with a release, and {} has none; see 'warpgrade release'",
                    task.empty() ? "the course" : task));
  Totals totals(course.course_policy());
  for (const TaskRecord& one : tasks) {
    TaskMarks marks = course.marks_for(one.name, unassessed);
    totals.add(marks);
    if (totals_only) continue;
    if (skips_unfinished) std::erase_if(marks.marks, [](const Mark& mark) { return mark.is_unfinished(); });
    if (only_changed) {
      const std::set<StudentId> changed = changed_since_release(course, one);
      std::erase_if(marks.marks, [&](const Mark& mark) { return !changed.contains(mark.student->number); });
    }
    action(marks);
  }
  return totals;
}

std::vector<Total> Selection::rows_of(const Totals& totals) const {
  std::vector<Total> rows = totals.finish();
  if (skips_unfinished)
    std::erase_if(rows, [](const Total& row) {
      return row.total.standing == Standing::pending || row.total.standing == Standing::review;
    });
  if (!only_changed) return rows;
  std::set<StudentId> changed;
  for (const TaskRecord& one : totals.tasks()) changed.merge(changed_since_release(course, one));
  std::erase_if(rows, [&](const Total& row) { return !changed.contains(row.student->number); });
  return rows;
}

}  // namespace warpgrade
