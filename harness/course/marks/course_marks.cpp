#include "course/marks/course_marks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view stored_policy_name = "course.yaml (the gradebook's copy)";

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
      tasks_(gradebook.tasks()) {}

const TaskRecord& CourseMarks::task(const std::string& name) const {
  const auto found = std::ranges::find(tasks_, name, &TaskRecord::name);
  if (found != tasks_.end()) return *found;
  std::vector<std::string> names;
  std::ranges::transform(tasks_, std::back_inserter(names), &TaskRecord::name);
  throw InputError(fmt::format("the gradebook has no grades for task '{}'{}", name, suggest(name, names)));
}

std::string CourseMarks::policy_text(const TaskRecord& task) const {
  const bool is_here =
      !file_.course.empty() && (file_.text || fs::exists(file_.course / "assignments" / task.name));
  return is_here && task.released_at.empty() ? file_.text.value_or("") : task.policy;
}

TaskPolicy CourseMarks::policy_of(const TaskRecord& task) const {
  return parse_policy(policy_text(task), stored_policy_name).of(task.name);
}

CoursePolicy CourseMarks::course_policy() const {
  if (!file_.course.empty() || tasks_.empty()) return file_.policy;
  // A course.yaml grows over a term, so the longest copy is the nearest to today's.
  return parse_policy(
      std::ranges::max(tasks_, {}, [](const TaskRecord& task) { return task.policy.size(); }).policy,
      stored_policy_name);
}

TaskMarks CourseMarks::marks_for(const std::string& task, Unassessed unassessed) const {
  TaskMarks found{this->task(task), policy_of(this->task(task))};
  std::map<StudentId, Record> records = gradebook_.records(task);
  for (const auto& [number, student] : directory_.students()) {
    const auto record = records.extract(number);
    if (record || student.enrolled)
      found.marks.push_back(
          mark_of(student, found.task, record ? record.mapped() : Record(), found.policy, unassessed));
  }
  std::ranges::sort(found.marks, {},
                    [](const Mark& mark) -> const std::string& { return mark.student->handle; });
  return found;
}

Mark CourseMarks::mark_for(const std::string& task, StudentId student) const {
  return mark_of(directory_.at(student), this->task(task), gradebook_.records(task, student)[student],
                 policy_of(this->task(task)), Unassessed::stay);
}

void Totals::add(const TaskMarks& task) {
  for (const Mark& mark : task.marks) {
    Total& total = students_[mark.student->handle];
    total.student = mark.student;
    total.scores.resize(tasks_.size());
    total.scores.push_back({mark.standing, mark.result.score, mark.result.max, mark.result.bonus});
  }
  tasks_.push_back(task.task);
}

std::vector<Total> Totals::finish() const {
  std::vector<Total> totals;
  for (const auto& entry : students_) {
    Total& total = totals.emplace_back(entry.second);
    total.scores.resize(tasks_.size());
    double weights = 0;
    double earned = 0;
    std::set<Standing> standings;
    for (std::size_t task = 0; task < tasks_.size(); ++task) {
      const Score& score = total.scores[task];
      const double weight = policy_.weight_of(tasks_[task].name);
      if (score.standing == Standing::excused || weight == 0) continue;
      weights += weight;
      standings.insert(score.standing);
      if (score.max > 0)
        earned += weight * (score.points + (policy_.counts_bonus ? score.bonus : 0)) / score.max;
    }
    total.total = {Standing::excused, weights > 0 ? rounded_points(earned / weights * policy_.scale) : 0,
                   policy_.scale};
    for (const Standing weightier :
         {Standing::missing, Standing::graded, Standing::pending, Standing::review}) {
      if (standings.contains(weightier)) total.total.standing = weightier;
    }
  }
  return totals;
}

}  // namespace warpgrade
