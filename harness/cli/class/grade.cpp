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
#include "system/errors.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {
namespace {

struct GradeOptions : DownloadOptions {
  bool fresh = false;
  bool dry_run = false;
  ClusterOptions cluster;
  bool waits = false;
};

Registration enter_download(Gradebook& gradebook, const Task& task, const Intake& intake,
                            const PolicyFile& policy) {
  Registration registration;
  gradebook.change([&] {
    gradebook.save(record_of(task, policy.text.value_or("")));
    registration = register_download(gradebook, intake.download, intake.rules);
  });
  return registration;
}

Exit rehearse_grade(const GradeOptions& options, const Task& task, const Intake& intake,
                    const PolicyFile& policy) {
  Gradebook gradebook(gradebook_path(options, task.folder), Gradebook::IfMissing::pretend);
  bool needs_settling = false;
  gradebook.dry_run([&] {
    const Registration registration = enter_download(gradebook, task, intake, policy);
    const CourseMarks course(gradebook, policy);
    const TaskMarks marks = course.marks_for(task.name);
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

// Returns the grader's own failures.
std::vector<std::string> grade_here(const GradeOptions& options, const Task& task, Gradebook& gradebook) {
  std::vector<std::string> faults;
  examine(task, options, {options.path, options.sheet, options.times}, jobs_for(gradebook, task.name),
          {[&](const GradingJob& job) {
             return JobInput{
                 gradebook.sources_of(job.attempts.front()),
                 options.fresh ? std::nullopt : gradebook.evidence_for(task.name, job.source_hash)};
           },
           [&](const GradingJob& job, const Evidence& evidence) {
             gradebook.change([&] {
               // Somebody else may have released it meanwhile.
               refuse_if_released(gradebook, task.name);
               if (const auto fault = store_result(gradebook, task, job, evidence)) faults.push_back(*fault);
             });
           }});
  return faults;
}

bool is_unjudged(const Mark& mark) {
  return mark.standing == Standing::review && !mark.graded_at.empty() && mark.open_attempt == 0 &&
         mark.review_reason != late_without_time;
}

Exit grade_class(GradeOptions options) {
  check_cluster_flags(options.cluster);
  if (options.waits && !options.cluster.is_used) throw InputError("--wait goes with --slurm");
  const Task task =
      options.dry_run ? load_task(find_task_folder(options.task)) : load_task_for_grading(options.task);
  if (options.path.empty())
    options.path = (course_folder(task.folder) / "submissions" / task.name).lexically_normal();
  const PolicyFile policy = policy_file(task.folder);
  const Intake intake = read_intake(options, task);
  if (options.dry_run) return rehearse_grade(options, task, intake, policy);

  tell_how_to_resume_on_interrupt();
  if (!options.cluster.is_used) expect_sandbox(options);
  Gradebook gradebook(gradebook_path(options, task.folder), Gradebook::IfMissing::create);
  refuse_if_released(gradebook, task.name);
  const Registration registration = enter_download(gradebook, task, intake, policy);
  const DispatchState state =
      options.cluster.is_used
          ? grade_on_cluster(gradebook, task, options, options.cluster, options.fresh, options.waits)
          : DispatchState{.faults = grade_here(options, task, gradebook)};

  const CourseMarks course(gradebook, policy);
  const TaskMarks marks = course.marks_for(task.name);
  if (options.json) {
    deliver_in_pieces(options, [&](const Sink& sink) { export_json({course, task.name}, sink); });
  } else if (state.unfinished > 0) {
    deliver(
        options,
        "The cluster is at work, and you may log out. Run the same command again to collect the results.\n");
  } else {
    deliver(options,
            fmt::format("{}The grades are in {}.\n", render_class(marks.marks, output_palette(options)),
                        gradebook.file().string()));
  }
  const bool needs_settling = tell_of_intake(intake, registration, marks);
  for (const std::string& fault : state.faults) notice(fault);
  if (state.unfinished == 0 && (!state.faults.empty() || std::ranges::any_of(marks.marks, is_unjudged)))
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
            {"--fresh", &options->fresh, "Run everything again, even what the gradebook has evidence for"}},
           download_flags(*options),
           examination_flags(*options),
           cluster_flags(options->cluster, "Grade on a Slurm cluster; the same command collects the results"),
           {{"--wait", &options->waits, "With --slurm: stay until all is collected"},
            json_flag(*options),
            database_flag(*options),
            output_flag(*options)}}),
      [options] { return grade_class(*options); }};
}

}  // namespace warpgrade::cli
