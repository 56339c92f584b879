#include "course/marks/late_days.hpp"

#include <algorithm>

#include "course/marks/course_marks.hpp"

namespace warpgrade {
namespace {

struct BudgetedTask {
  const TaskRecord* record = nullptr;
  TaskPolicy policy;
  bool is_frozen = false;
};

// The released ones first, and one without a deadline last.
std::vector<BudgetedTask> in_order_of_spending(const CourseMarks& course, const std::string& reopened) {
  std::vector<BudgetedTask> tasks;
  for (const TaskRecord& task : course.tasks())
    tasks.push_back({&task, course.policy_of(task), !task.released_at.empty() && task.name != reopened});
  std::ranges::stable_sort(tasks, {}, [](const BudgetedTask& task) {
    const std::optional<Moment>& deadline = task.policy.deadline;
    return std::pair(!task.is_frozen,
                     deadline ? utc_of(*deadline, task.policy.time_zone, Repeat::later) + deadline->precision
                              : Seconds::max());
  });
  return tasks;
}

}  // namespace

LateDayLedger::LateDayLedger(const CourseMarks& course, StudentId student, const std::string& reopened)
    : budget_(course.course_policy().late_days) {
  Gradebook& gradebook = course.gradebook();
  for (const TaskRecord& task : gradebook.tasks()) {
    if (!task.released_at.empty() && task.name != reopened)
      allowances_[task.name] = gradebook.spent_late_days(task.name);
  }
  if (budget_ == 0) return;
  for (const auto& [task, policy, is_frozen] : in_order_of_spending(course, reopened)) {
    for (const auto& [number, record] : gradebook.records(task->name, student)) {
      // Another grade may have entered the student since the course was opened.
      if (!course.directory().students().contains(number)) continue;
      const unsigned open = is_frozen
                                ? allowance(task->name, number)
                                : std::min(left(number).value_or(0), policy.max_late_days.value_or(budget_));
      const unsigned days =
          mark_of(course.directory().at(number), *task, record, policy, Unassessed::stay, open)
              .late_days_spent;
      spent_[number] += days;
      if (!is_frozen && days > 0) allowances_[task->name][number] = days;
    }
  }
}

unsigned LateDayLedger::allowance(const std::string& task, StudentId student) const {
  const auto days = allowances_.find(task);
  return days != allowances_.end() && days->second.contains(student) ? days->second.at(student) : 0;
}

std::map<StudentId, unsigned> LateDayLedger::allowances(const std::string& task) const {
  return allowances_.contains(task) ? allowances_.at(task) : std::map<StudentId, unsigned>();
}

std::optional<unsigned> LateDayLedger::left(StudentId student) const {
  if (budget_ == 0) return std::nullopt;
  return budget_ - std::min(budget_, spent_.contains(student) ? spent_.at(student) : 0);
}

}  // namespace warpgrade
