#include "course/marks/course_marks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view stored_policy_name = "course.yaml (the gradebook's copy)";

CoursePolicy parse_policy_of(const TaskRecord& task) {
  return parse_policy(task.policy, stored_policy_name, task.policy_format);
}

// Somebody whom only a withdrawn download brought into a task is no longer in its class.
bool is_only_withdrawn(const Record& record, const Mark& mark) {
  return mark.standing == Standing::missing && std::ranges::any_of(record.attempts, &Attempt::is_withdrawn);
}

}  // namespace

PolicyFile read_policy_file(const fs::path& course) {
  if (course.empty()) return {};
  const fs::path file = (course / "course.yaml").lexically_normal();
  if (!fs::exists(file) && fs::exists(course / "course.yml"))
    throw InputError(fmt::format("the policy is read from {}; rename course.yml", file.string()));
  if (!fs::exists(file)) return {course};
  const std::string text = decode_saved_text(read_file(file)).text;
  return {course, text, parse_policy(text, file)};
}

CourseMarks::CourseMarks(Gradebook& gradebook, PolicyFile file)
    : gradebook_(gradebook),
      file_(std::move(file)),
      directory_(gradebook.directory()),
      all_tasks_(gradebook.tasks()) {
  std::ranges::copy_if(all_tasks_, std::back_inserter(tasks_), [](const TaskRecord& task) {
    return task.retired_at.empty() && !(task.is_all_withdrawn && task.released_at.empty());
  });
}

const TaskRecord& CourseMarks::task(const std::string& name) const {
  const auto found = std::ranges::find(all_tasks_, name, &TaskRecord::name);
  if (found != all_tasks_.end()) return *found;
  std::vector<std::string> names;
  std::ranges::transform(all_tasks_, std::back_inserter(names), &TaskRecord::name);
  throw InputError(fmt::format("the gradebook has no grades for task '{}'{}", name, suggest(name, names)));
}

TaskRecord CourseMarks::with_policy_in_force(TaskRecord task) const {
  const bool is_here =
      !file_.course.empty() && (file_.text || fs::exists(file_.course / "assignments" / task.name));
  if (!is_here || !task.released_at.empty()) return task;
  task.policy = file_.text.value_or("");
  task.policy_format = PolicyFormat::current;
  task.policy_key.clear();
  return task;
}

TaskPolicy CourseMarks::policy_of(const TaskRecord& task) const {
  const TaskRecord current = with_policy_in_force(task);
  return parse_policy_of(current).of(current.policy_key.empty() ? current.name : current.policy_key);
}

CoursePolicy CourseMarks::course_policy() const {
  if (!file_.course.empty() || tasks_.empty()) return file_.policy;
  // A course.yaml grows over a term, so the longest copy is the nearest to today's.
  return parse_policy_of(
      std::ranges::max(tasks_, {}, [](const TaskRecord& task) { return task.policy.size(); }));
}

TaskMarks CourseMarks::marks_for(const std::string& task, Unassessed unassessed) const {
  std::call_once(ledger_made_, [this] { ledger_ = LateDayLedger(*this); });
  TaskMarks found{this->task(task), policy_of(this->task(task))};
  std::map<StudentId, Record> records = gradebook_.records(task);
  const std::map<StudentId, ReleasedMark> released = gradebook_.released_marks(task);
  for (const auto& [number, student] : directory_.students()) {
    auto entry = records.extract(number);
    if (!entry && !student.enrolled) continue;
    const Record record = entry ? std::move(entry.mapped()) : Record();
    Mark mark =
        mark_of(student, found.task, record, found.policy, unassessed, ledger_.allowance(task, number));
    mark.late_days_left = ledger_.left(number);
    if (student.enrolled || released.contains(number) || !is_only_withdrawn(record, mark))
      found.marks.push_back(std::move(mark));
  }
  std::ranges::sort(found.marks, {},
                    [](const Mark& mark) -> const std::string& { return mark.student->handle; });
  return found;
}

Mark CourseMarks::mark_for(const std::string& task, StudentId student) const {
  const LateDayLedger ledger(*this, student);
  Mark mark = mark_of(directory_.at(student), this->task(task), gradebook_.records(task, student)[student],
                      policy_of(this->task(task)), Unassessed::stay, ledger.allowance(task, student));
  mark.late_days_left = ledger.left(student);
  return mark;
}

}  // namespace warpgrade
