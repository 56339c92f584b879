#include "workflows/grade_class.hpp"

#include <algorithm>

namespace warpgrade {
namespace {

Registration enter_download(Gradebook& gradebook, const Task& task, const PolicyFile& policy,
                            const Intake& intake) {
  gradebook.save(record_of(task, policy.text.value_or("")));
  return register_download(gradebook, intake);
}

// The task's own marks are taken under the course.yaml of its last grade, so that an edit since shows too.
// Other tasks' are taken under the present one: their own next grade lists what the edit did to them.
MarkSnapshot marks_before_grade(Gradebook& gradebook, const std::string& task, const PolicyFile& policy) {
  const std::optional<TaskRecord> record = gradebook.task(task);
  // A copy in an older format, or from before a rename, can be read for its own task but not for the course.
  if (!record || record->policy_format != PolicyFormat::current || !record->policy_key.empty())
    return take_snapshot(CourseMarks(gradebook, policy.policy.late_days == 0 ? PolicyFile() : policy), task);
  MarkSnapshot snapshot = take_snapshot(CourseMarks(gradebook, policy), task);
  if (record->policy == policy.text.value_or("")) return snapshot;
  const CourseMarks earlier(gradebook,
                            {policy.course, record->policy, parse_policy(record->policy, "course.yaml")});
  for (auto& [key, mark] : take_snapshot(earlier, task)) {
    if (key.first == task) snapshot[key] = std::move(mark);
  }
  return snapshot;
}

std::string baseline_for(Gradebook& gradebook, const std::string& task, const PolicyFile& policy) {
  if (std::string unfinished = gradebook.baseline(task); !unfinished.empty()) return unfinished;
  const MarkSnapshot snapshot = marks_before_grade(gradebook, task, policy);
  return snapshot.empty() ? "" : encode_snapshot(snapshot);
}

}  // namespace

BatchOutcome grade_attempts(Gradebook& gradebook, const Task& task, const Examiner& examine, bool fresh) {
  BatchOutcome outcome;
  const auto input = [&](const GradingJob& job) {
    return JobInput{gradebook.sources_of(job.attempts.front()),
                    fresh ? std::nullopt : gradebook.evidence_for(task.name, job.source_hash)};
  };
  const auto store = [&](const GradingJob& job, const Evidence& evidence) {
    gradebook.change([&] {
      // Somebody else may have released it meanwhile.
      refuse_if_released(gradebook, task.name);
      if (const auto fault = store_result(gradebook, task, job, evidence)) outcome.faults.push_back(*fault);
    });
  };
  examine(task, jobs_for(gradebook, task.name), {input, store});
  return outcome;
}

std::vector<MarkChange> record_moves_since_baseline(Gradebook& gradebook, const std::string& task,
                                                    const PolicyFile& policy,
                                                    const DescribeChange& describe) {
  const std::string baseline = gradebook.baseline(task);
  if (baseline.empty()) return {};
  const MarkSnapshot before = decode_snapshot(baseline);
  std::vector<MarkChange> changes = changes_since(before, CourseMarks(gradebook, policy), task);
  // A first mark has moved from nothing: the task was new, or the attempt was waiting to be graded.
  const bool was_graded =
      std::ranges::any_of(before, [&](const auto& entry) { return entry.first.first == task; });
  std::erase_if(changes, [&](const MarkChange& change) {
    return change.after.result.task == task &&
           (!was_graded ||
            (change.before.review.reason == ReviewReason::not_graded_yet && change.before.graded_at.empty()));
  });
  for (const MarkChange& change : changes)
    gradebook.add_move(change.after.result.task, change.student, describe(change));
  gradebook.set_baseline(task, "");
  return changes;
}

GradeOutcome grade_class(Gradebook& gradebook, const Task& task, const PolicyFile& policy,
                         const Intake& intake, const std::function<BatchOutcome()>& run_batch,
                         const DescribeChange& describe) {
  GradeOutcome outcome;
  gradebook.change([&] {
    refuse_if_released(gradebook, task.name);
    const std::string baseline = baseline_for(gradebook, task.name, policy);
    outcome.registration = enter_download(gradebook, task, policy, intake);
    gradebook.set_baseline(task.name, baseline);
  });
  outcome.batch = run_batch();
  if (outcome.batch.unfinished == 0)
    gradebook.change(
        [&] { outcome.changes = record_moves_since_baseline(gradebook, task.name, policy, describe); });
  return outcome;
}

void preview_download(Gradebook& gradebook, const Task& task, const PolicyFile& policy, const Intake& intake,
                      const std::function<void(const Registration&, const TaskMarks&)>& inspect) {
  gradebook.dry_run([&] {
    const Registration registration = enter_download(gradebook, task, policy, intake);
    const CourseMarks course(gradebook, policy);
    inspect(registration, course.marks_for(task.name));
  });
}

bool is_unjudged(const Mark& mark) {
  return mark.standing == Standing::review && !mark.graded_at.empty() && mark.open_attempt == 0 &&
         mark.review.reason != ReviewReason::late_without_time && !mark.review.adjustment;
}

}  // namespace warpgrade
