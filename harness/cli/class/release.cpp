// warpgrade release: freezes a task's marks and policy.
#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "output/terminal/changes.hpp"
#include "system/text/strings.hpp"
#include "workflows/release.hpp"

namespace warpgrade::cli {
namespace {

struct ReleaseOptions : Options {
  std::string who;
};

Exit run_release(const ReleaseOptions& options) {
  OpenCourse course(options);
  const std::optional<Task> current =
      current_task(course.marks, course.marks.task(course.task), course.task_folder);
  const ReleaseOutcome outcome =
      release(course.gradebook, course.policy, course.task, current ? &*current : nullptr,
              acting_person(options.who), change_line);
  if (!outcome.changes.empty()) {
    deliver(options, "An interrupted grade had moved these marks:\n" +
                         render_changes(outcome.changes, output_palette(options)) + "\n");
  }
  deliver(options,
          fmt::format("Released {} of {}. From now on only 'adjust', 'withdraw' and 'regrade' move them, and "
                      "'export --changed' gives those that have moved.\n",
                      count_of(outcome.marks, "mark"), course.task));
  if (outcome.unfinished > 0)
    notice(fmt::format("still pending or under review: {}", count_of(outcome.unfinished, "mark")));
  if (outcome.flagged_low > 0) {
    notice(fmt::format("low in spite of real work on the GPU: {}; 'warpgrade show {}' lists them",
                       count_of(outcome.flagged_low, "mark"), course.task));
  }
  return Exit::done;
}

}  // namespace

Subcommand release_command() {
  const auto options = std::make_shared<ReleaseOptions>();
  return {"release",
          "Freeze a task's marks",
          "release matmul",
          {task_argument(*options), who_flag(options->who), database_flag(*options)},
          [options] { return run_release(*options); }};
}

}  // namespace warpgrade::cli
