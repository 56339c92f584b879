#include "course/marks/outdated.hpp"

#include <algorithm>

#include "judge/scoring/grade.hpp"
#include "judge/stored_evidence.hpp"
#include "system/text/digest.hpp"

namespace warpgrade {
namespace {

bool has_rubric_of(const Result& result, const Task& task) {
  return std::ranges::is_permutation(
      result.criteria, task.rubric, {},
      [](const CriterionResult& one) { return std::tuple(one.id, one.max, one.bonus); },
      [](const Criterion& one) { return std::tuple(one.id, one.points, one.bonus); });
}

bool has_same_points(const Result& first, const Result& second) {
  const auto points = [](const CriterionResult& one) { return std::tuple(one.id, one.points, one.pending); };
  return std::ranges::is_permutation(first.criteria, second.criteria, {}, points, points);
}

class OutdatedCheck {
 public:
  OutdatedCheck(Gradebook& gradebook, const TaskRecord& task, const Task* current, Scrutiny scrutiny)
      : gradebook_(gradebook), task_(task), current_(current), scrutiny_(scrutiny) {}

  bool has_other_cases_or_points(const Result& result) {
    const Provenance& origin = result.provenance;
    if (current_ != nullptr) return !belongs_to_task(origin) || !has_rubric_of(result, *current_);
    return result.max != task_.max ||
           (!task_.task_hash.empty() && !is_from_other_judge(origin) && origin.task_hash != task_.task_hash);
  }

  bool is_outdated(const Attempt& attempt) {
    const Result& result = attempt.grading->result;
    if (has_other_cases_or_points(result)) return true;
    // Another judge may score the same evidence otherwise, and an upgrade alone makes no mark outdated.
    if (current_ == nullptr || scrutiny_ == Scrutiny::quick || is_from_other_judge(result.provenance))
      return false;
    const std::optional<Evidence> evidence = gradebook_.evidence_of(attempt.id);
    return evidence && !has_same_points(result, grade(*current_, *evidence));
  }

 private:
  // A task's hash covers its data files, so it is not worked out again for each student.
  bool belongs_to_task(const Provenance& origin) {
    const auto [known, is_new] = hashes_.try_emplace({origin.task_hash, origin.judge_revision});
    if (is_new) known->second = is_for_task(origin, *current_);
    return known->second;
  }

  Gradebook& gradebook_;
  const TaskRecord& task_;
  const Task* current_;
  Scrutiny scrutiny_;
  std::map<std::pair<std::string, unsigned>, bool> hashes_;
};

}  // namespace

OutdatedMarks find_outdated(const CourseMarks& course, const TaskRecord& task, const Task* current,
                            Scrutiny scrutiny) {
  OutdatedMarks found{task.name};
  if (!task.released_at.empty()) return found;
  OutdatedCheck check(course.gradebook(), task, current, scrutiny);
  // In the usual case a few results settle it, and the class need not be read.
  const auto is_suspect = [&](const Result& result) {
    return is_from_other_judge(result.provenance) || check.has_other_cases_or_points(result);
  };
  if (scrutiny == Scrutiny::quick &&
      std::ranges::none_of(course.gradebook().sample_results(task.name), is_suspect))
    return found;
  const TaskMarks marks = course.marks_for(task.name);
  std::map<StudentId, Record> records = course.gradebook().records(task.name);
  for (const Mark& mark : marks.marks) {
    if (mark.is_set_by_hand || !mark.has_score()) continue;
    const auto is_outdated = [&](const Attempt& attempt) {
      // Under `best`, any attempt may come to count.
      const bool may_count = attempt.id == mark.graded_attempt ||
                             (marks.policy.attempt == CountedAttempt::best && !attempt.is_withdrawn);
      return may_count && attempt.grading && check.is_outdated(attempt);
    };
    if (std::ranges::any_of(records[mark.student->number].attempts, is_outdated))
      found.students.push_back(mark.student->handle);
    found.has_other_judge |= !mark.graded_at.empty() && is_from_other_judge(mark.result.provenance);
  }
  return found;
}

std::string seed_digest(const std::string& secret_seed) {
  return Digest("secret seed digest 1").add("seed", secret_seed).hex();
}

}  // namespace warpgrade
