// warpgrade rename and warpgrade retire: what the gradebook calls a task, and whether the task counts.
#include "workflows/task_upkeep.hpp"

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "output/terminal/changes.hpp"

namespace warpgrade::cli {
namespace {

struct UpkeepOptions : Options {
  std::string new_name;
  bool restores = false;
};

Exit deliver_upkeep(const Options& options, const std::string& done, const std::vector<MarkChange>& changes) {
  deliver(options, changes.empty()
                       ? done
                       : done + "\n" + render_changes_with_count(changes, false, output_palette(options)));
  return Exit::done;
}

Exit run_rename(const UpkeepOptions& options) {
  OpenCourse course(options);
  const std::vector<MarkChange> changes =
      rename_task(course.gradebook, course.policy, course.task, options.new_name, change_line);
  const fs::path assignments = course.marks.folder() / "assignments";
  if (fs::exists(assignments / course.task) && !fs::exists(assignments / options.new_name))
    notice(fmt::format("rename the folder {} too", (assignments / course.task).lexically_normal().string()));
  if (course.policy.policy.tasks.contains(course.task))
    notice(fmt::format("course.yaml has its rules under '{}'; rename that key too", course.task));
  return deliver_upkeep(
      options, fmt::format("The gradebook now has {} as {}.\n", course.task, options.new_name), changes);
}

Exit run_retire(const UpkeepOptions& options) {
  OpenCourse course(options);
  const std::vector<MarkChange> changes =
      set_retired(course.gradebook, course.policy, course.task, !options.restores, change_line);
  return deliver_upkeep(options,
                        options.restores
                            ? fmt::format("{} counts in the totals again.\n", course.task)
                            : fmt::format("{} no longer counts in the totals. Its records are kept, and "
                                          "--restore brings it back.\n",
                                          course.task),
                        changes);
}

}  // namespace

Subcommand rename_command() {
  const auto options = std::make_shared<UpkeepOptions>();
  return {"rename",
          "Tell the gradebook that a task's folder has a new name",
          "rename lab2 matmul",
          {task_argument(*options),
           {.names = "name", .target = &options->new_name, .help = "The new name", .required = true},
           database_flag(*options)},
          [options] { return run_rename(*options); }};
}

Subcommand retire_command() {
  const auto options = std::make_shared<UpkeepOptions>();
  return {"retire",
          "Leave a task out of the totals, and keep its records",
          "retire warm-up",
          {task_argument(*options),
           {"--restore", &options->restores, "Let it count again"},
           database_flag(*options)},
          [options] { return run_retire(*options); }};
}

}  // namespace warpgrade::cli
