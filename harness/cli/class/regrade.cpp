// warpgrade regrade: who would move if a task were graded again as it is now, and, on request, doing it.
#include "workflows/regrade.hpp"

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/downloads.hpp"
#include "cli/class/examination.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "output/exports/json.hpp"
#include "output/terminal/changes.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

struct RegradeOptions : DownloadOptions {
  bool fresh = false;
  bool apply = false;
  bool accepts_new_seed = false;
  std::string who;
  std::string why;
};

Exit run_regrade(const RegradeOptions& options) {
  if (options.apply && trim(options.why).empty())
    throw InputError("--apply needs the regrade's reason: give --why");
  if (options.path.empty() &&
      !(options.sheet.empty() && options.times.empty() && options.matches.empty() && options.skipped.empty()))
    throw InputError("--sheet, --times, --match and --skip are about a download: give its path too");
  const Task task =
      load_task_for_grading(options, options.accepts_new_seed ? SeedRule::renew : SeedRule::keep);
  const PolicyFile policy = policy_file(task.folder);
  Gradebook gradebook(gradebook_path(options, task.folder), Gradebook::IfMissing::fail);
  const std::optional<Intake> intake =
      options.path.empty() ? std::nullopt : std::optional(read_intake(options, task));
  bool needs_settling = false;
  const auto tell = [&](const Registration& registration, const TaskMarks& marks) {
    needs_settling = tell_of_intake(*intake, registration, marks);
  };
  const RegradeOutcome outcome =
      regrade(gradebook, task, policy,
              {intake ? &*intake : nullptr, options.fresh, options.apply, acting_person(options.who),
               printable_line(options.why)},
              {examiner_for(options, {options.path, options.sheet, options.times}), change_line, tell});
  if (outcome.renewed > 0) {
    notice(fmt::format("ran again what another version of warpgrade had judged: {}",
                       count_of(outcome.renewed, "distinct submission")));
  }
  deliver(options, options.json
                       ? changes_json(outcome.changes)
                       : render_changes_with_count(outcome.changes, !options.apply, output_palette(options)));
  for (const std::string& fault : outcome.faults) notice(fault);
  if (!outcome.faults.empty()) return Exit::could_not_judge;
  return needs_settling ? Exit::bad_input : Exit::done;
}

}  // namespace

Subcommand regrade_command() {
  const auto options = std::make_shared<RegradeOptions>();
  return {"regrade", "Show who would move under today's task and policy; store it with --apply",
          "regrade matmul --apply --why 'the tolerance was too tight'",
          flags_of({{task_argument(*options),
                     {"path", &options->path, "A download with further submissions"},
                     {"--apply", &options->apply, "Store the new marks"},
                     {"--why", &options->why, "The reason, for each moved student's history", "TEXT"},
                     who_flag(options->who),
                     new_seed_flag(options->accepts_new_seed),
                     {"--fresh", &options->fresh,
                      "Run everything again, even what the gradebook has evidence for"}},
                    download_flags(*options),
                    examination_flags(*options),
                    {json_flag(*options), database_flag(*options), output_flag(*options)}}),
          [options] { return run_regrade(*options); }};
}

}  // namespace warpgrade::cli
