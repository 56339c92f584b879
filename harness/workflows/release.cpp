#include "workflows/release.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "workflows/grade_class.hpp"

namespace warpgrade {
namespace {

// After a release, grade could not finish them.
void refuse_if_ungraded(const TaskMarks& marks) {
  const auto count = std::ranges::count(marks.marks, ReviewReason::not_graded_yet,
                                        [](const Mark& mark) { return mark.review.reason; });
  if (count == 0) return;
  throw InputError(
      fmt::format("nothing is released, with {} not graded yet; run the same 'warpgrade grade' command again "
                  "to finish or collect the work",
                  count_of(count, "submission")));
}

}  // namespace

std::optional<Task> current_task(const CourseMarks& course, const TaskRecord& task, const fs::path& folder) {
  const fs::path place = folder.empty() ? course.folder() / "assignments" / task.name : folder;
  if ((folder.empty() && course.folder().empty()) || !task.released_at.empty() ||
      !fs::exists(place / "task.yaml"))
    return std::nullopt;
  try {
    Task loaded = load_task(place);
    const bool has_its_seed = task.seed_digest.empty() ? !loaded.secret_seed.empty()
                                                       : task.seed_digest == seed_digest(loaded.secret_seed);
    return has_its_seed ? std::optional(std::move(loaded)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const GraderFault&) {
    return std::nullopt;  // exporting marks needs no toolkit, though loading a spec may
  }
}

std::vector<OutdatedMarks> outdated_marks(const CourseMarks& course, const std::string& task,
                                          const fs::path& folder, Scrutiny scrutiny) {
  std::vector<OutdatedMarks> found;
  for (const TaskRecord& one : task.empty() ? course.tasks() : std::vector{course.task(task)}) {
    const std::optional<Task> current = current_task(course, one, folder);
    found.push_back(find_outdated(course, one, current ? &*current : nullptr, scrutiny));
  }
  return found;
}

std::string outdated_message(const OutdatedMarks& outdated) {
  constexpr std::size_t most_names = 12;
  const std::size_t count = outdated.students.size();
  return fmt::format(
      "{0} of {1} {2} made under an older version of the task ({3}{4}); 'warpgrade regrade {1}' shows what "
      "would change, and 'warpgrade grade {1}' grades again",
      count_of(count, "mark"), outdated.task, count == 1 ? "was" : "were",
      fmt::join(std::span(outdated.students).first(std::min(count, most_names)), "; "),
      count > most_names ? fmt::format("; and {} more", count - most_names) : "");
}

void refuse_outdated(const OutdatedMarks& outdated, std::string_view consequence) {
  if (!outdated.students.empty())
    throw InputError(fmt::format("{}: {}", consequence, outdated_message(outdated)));
}

ReleaseOutcome release(Gradebook& gradebook, const PolicyFile& policy, const std::string& task,
                       const Task* current, const std::string& who, const DescribeChange& describe) {
  ReleaseOutcome outcome;
  gradebook.change([&] {
    const CourseMarks course(gradebook, policy);
    const TaskMarks marks = course.marks_for(task);
    if (!marks.task.retired_at.empty())
      throw InputError(fmt::format("{0} is retired; 'warpgrade retire {0} --restore' brings it back", task));
    refuse_if_ungraded(marks);
    refuse_outdated(find_outdated(course, marks.task, current, Scrutiny::thorough), "nothing is released");
    std::map<StudentId, ReleasedMark> released;
    std::map<StudentId, unsigned> late_days;
    for (const Mark& mark : marks.marks) {
      released[mark.student->number] = as_released(mark);
      if (mark.late_days_spent > 0) late_days[mark.student->number] = mark.late_days_spent;
      outcome.unfinished += mark.is_unfinished() ? 1 : 0;
      outcome.flagged_low += mark.is_flagged_low ? 1 : 0;
    }
    outcome.marks = released.size();
    outcome.changes = record_moves_since_baseline(gradebook, task, policy, describe);
    gradebook.save(course.with_policy_in_force(marks.task));
    gradebook.release(task, who, released);
    gradebook.set_spent_late_days(task, late_days);
  });
  return outcome;
}

}  // namespace warpgrade
