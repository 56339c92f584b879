// warpgrade release: freezes a task's marks and policy.
#include <algorithm>

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

struct ReleaseOptions : Options {
  std::string who;
};

// After a release, grade could not finish them.
void refuse_if_ungraded(const TaskMarks& marks) {
  const auto is_ungraded = [](const Mark& mark) { return mark.review_reason.ends_with(not_graded_yet); };
  const auto count = std::ranges::count_if(marks.marks, is_ungraded);
  if (count == 0) return;
  throw InputError(
      fmt::format("nothing is released, with {} not graded yet; run the same 'warpgrade grade' command again "
                  "to finish or collect the work",
                  count_of(count, "submission")));
}

Exit release(const ReleaseOptions& options) {
  OpenCourse course(options);
  std::map<StudentId, ReleasedMark> released;
  std::size_t unfinished = 0;
  course.gradebook.change([&] {
    TaskMarks marks = course.marks.marks_for(course.task);
    refuse_if_ungraded(marks);
    for (const Mark& mark : marks.marks) {
      released[mark.student->number] = as_released(mark);
      unfinished += mark.is_unfinished() ? 1 : 0;
    }
    marks.task.policy = course.marks.policy_text(marks.task);
    course.gradebook.save(marks.task);
    course.gradebook.release(course.task, acting_person(options.who), released);
  });
  deliver(options, fmt::format("Released {} of {}. From now on only 'adjust' and 'regrade' move them, and "
                               "'export --changed' gives those that have moved.\n",
                               count_of(released.size(), "mark"), course.task));
  if (unfinished > 0) notice(fmt::format("still pending or under review: {}", count_of(unfinished, "mark")));
  return Exit::done;
}

}  // namespace

Subcommand release_command() {
  const auto options = std::make_shared<ReleaseOptions>();
  return {"release",
          "Freeze a task's marks",
          "release matmul",
          {task_argument(*options), who_flag(options->who), database_flag(*options)},
          [options] { return release(*options); }};
}

}  // namespace warpgrade::cli
