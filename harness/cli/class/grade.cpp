// warpgrade grade: a class into the gradebook, one submission at a time.
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include "cli/class/cluster.hpp"
#include "cli/class/commands.hpp"
#include "cli/class/delivery.hpp"
#include "cli/class/downloads.hpp"
#include "cli/class/examination.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "output/exports/formats.hpp"
#include "output/terminal/changes.hpp"
#include "output/terminal/marks.hpp"
#include "system/errors.hpp"
#include "task/load.hpp"
#include "workflows/grade_class.hpp"

namespace warpgrade::cli {
namespace {

struct GradeOptions : DownloadOptions {
  bool fresh = false;
  bool dry_run = false;
  bool accepts_new_seed = false;
  ClusterOptions cluster;
  bool waits = false;
};

Exit show_whose_entries(const GradeOptions& options, const Task& task, const Intake& intake,
                        const PolicyFile& policy) {
  Gradebook gradebook(gradebook_path(options, task.folder), Gradebook::IfMissing::pretend);
  bool needs_settling = false;
  preview_download(gradebook, task, policy, intake,
                   [&](const Registration& registration, const TaskMarks& marks) {
                     deliver(options, render_registration(intake, registration, options, marks.policy));
                     for (const Mark& mark : marks.marks) {
                       if (mark.standing == Standing::missing)
                         notice(fmt::format("{} has handed in nothing", mark.student->introduction()));
                     }
                     needs_settling = tell_of_intake(intake, registration, marks);
                   });
  return needs_settling ? Exit::bad_input : Exit::done;
}

// The signal still ends the process at once, which the gradebook allows at any moment.
void tell_how_to_resume_on_interrupt() {
  const auto tell = [](int signal) {
    constexpr std::string_view text = "\ninterrupted; the same command does what is left\n";
    write_exactly(STDERR_FILENO, text.data(), text.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  if (std::signal(SIGINT, tell) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

BatchOutcome run_batch(const GradeOptions& options, const Task& task, Gradebook& gradebook) {
  if (!options.cluster.is_used) {
    return grade_attempts(gradebook, task,
                          examiner_for(options, {options.path, options.sheet, options.times}), options.fresh);
  }
  const DispatchState state =
      grade_on_cluster(gradebook, task, options, options.cluster, options.fresh, options.waits);
  return {state.unfinished, state.faults};
}

void deliver_class(const GradeOptions& options, const CourseMarks& course, const TaskMarks& marks,
                   const GradeOutcome& outcome) {
  if (options.json) {
    deliver_in_pieces(options, [&](const Sink& sink) { export_json({course, marks.task.name}, sink); });
    for (const MarkChange& change : outcome.changes)
      notice(fmt::format("{} in {} moved {}", change.handle, change.after.result.task, change_line(change)));
  } else if (outcome.batch.unfinished > 0) {
    deliver(
        options,
        "The cluster is at work, and you may log out. Run the same command again to collect the results.\n");
  } else {
    const Palette palette = output_palette(options);
    deliver(options, fmt::format("{}The grades are in {}.\n{}", render_class(marks, palette),
                                 course.gradebook().file().string(),
                                 outcome.changes.empty()
                                     ? "No earlier mark has moved.\n"
                                     : "\n" + render_changes_with_count(outcome.changes, false, palette)));
  }
}

Exit run_grade(GradeOptions options) {
  check_cluster_flags(options.cluster);
  if (options.waits && !options.cluster.is_used) throw InputError("--wait goes with --slurm");
  const Task task =
      options.dry_run
          ? load_task(find_task_folder(options.task))
          : load_task_for_grading(options, options.accepts_new_seed ? SeedRule::renew : SeedRule::create);
  if (options.path.empty())
    options.path = (course_folder(task.folder) / "submissions" / task.name).lexically_normal();
  const PolicyFile policy = policy_file(task.folder);
  const Intake intake = read_intake(options, task);
  if (options.dry_run) return show_whose_entries(options, task, intake, policy);

  tell_how_to_resume_on_interrupt();
  if (!options.cluster.is_used) expect_sandbox(options);
  Gradebook gradebook(gradebook_path(options, task.folder), Gradebook::IfMissing::create);
  const GradeOutcome outcome = grade_class(
      gradebook, task, policy, intake, [&] { return run_batch(options, task, gradebook); }, change_line);

  const CourseMarks course(gradebook, policy);
  const TaskMarks marks = course.marks_for(task.name);
  deliver_class(options, course, marks, outcome);
  const bool needs_settling = tell_of_intake(intake, outcome.registration, marks);
  const BatchOutcome& batch = outcome.batch;
  for (const std::string& fault : batch.faults) notice(fault);
  if (batch.unfinished == 0 && (!batch.faults.empty() || std::ranges::any_of(marks.marks, is_unjudged)))
    return Exit::could_not_judge;
  return needs_settling ? Exit::bad_input : Exit::done;
}

}  // namespace

Subcommand grade_command() {
  const auto options = std::make_shared<GradeOptions>();
  return {
      "grade", "Grade a class into the gradebook", "grade matmul download.zip --sheet worksheet.csv",
      flags_of(
          {{task_argument(*options),
            {"path", &options->path,
             "The platform's download, or a folder or archive with an entry for each student "
             "(default: submissions/TASK)"},
            {"--dry-run", &options->dry_run, "Only show whose each entry is"},
            {"--fresh", &options->fresh, "Run everything again, even what the gradebook has evidence for"},
            new_seed_flag(options->accepts_new_seed)},
           download_flags(*options),
           examination_flags(*options),
           cluster_flags(options->cluster, "Grade on a Slurm cluster; the same command collects the results"),
           {{"--wait", &options->waits, "With --slurm: stay until all is collected"},
            json_flag(*options),
            database_flag(*options),
            output_flag(*options)}}),
      [options] { return run_grade(*options); }};
}

}  // namespace warpgrade::cli
