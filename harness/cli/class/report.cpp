// warpgrade report: HTML pages for students and for staff.
#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "output/pages/moodle_feedback.hpp"
#include "output/pages/site.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

struct ReportOptions : Options {
  std::string student;
  fs::path moodle_zip;
  bool reveal = false;
};

void deliver_feedback_zip(const ReportOptions& options, const OpenCourse& course, const PageRules& rules) {
  if (course.task.empty() || !options.student.empty() || !options.output.empty())
    throw InputError("--moodle-zip takes a task, and neither a student nor -o");
  const FeedbackZip zip = moodle_feedback(course.marks, course.task, rules);
  if (zip.pages == 0)
    throw InputError(
        "nobody has Moodle's participant number for this task; grade Moodle's download, or give its "
        "worksheet with --sheet");
  deliver({.output = options.moodle_zip}, zip.content);
  notice(fmt::format("{} holds {}", options.moodle_zip.string(), count_of(zip.pages, "page")));
  if (!zip.left_out.empty())
    notice(fmt::format("left out, having no number in Moodle or another mark than their group: {}",
                       fmt::join(zip.left_out, "; ")));
}

Exit report(const ReportOptions& options) {
  const OpenCourse course(options);
  tell_of_outdated(course, Scrutiny::thorough);
  const PageRules rules{options.reveal, job_count(options)};
  if (!options.moodle_zip.empty()) {
    deliver_feedback_zip(options, course, rules);
  } else if (!options.student.empty()) {
    const TaskRecord& task = course.marks.task(course.task);
    const Mark mark = course.marks.mark_for(course.task, course.marks.directory().named(options.student));
    deliver(options, page_of(course.marks, task, course.marks.policy_of(task), mark, rules));
  } else {
    const fs::path folder = options.output.empty()
                                ? (course_folder(course.task_folder) / "reports/generated").lexically_normal()
                                : options.output;
    if (fs::exists(folder) && !fs::is_directory(folder))
      throw InputError(fmt::format("{} is a file; -o names the folder for the pages", folder.string()));
    deliver({},
            fmt::format(
                "Open {}, which is for staff only. Each file in a folder 'students' is for that student.\n",
                write_site(course.marks, course.task, folder, rules).string()));
  }
  return Exit::done;
}

}  // namespace

Subcommand report_command() {
  const auto options = std::make_shared<ReportOptions>();
  return {"report",
          "Write HTML pages: one for each student, and an overview for staff",
          "report matmul",
          {task_argument(*options, false),
           {"student", &options->student, "Write only this student's page"},
           {"--moodle-zip", &options->moodle_zip,
            "Pack the students' pages for Moodle's upload of feedback files", "FILE"},
           {"--reveal", &options->reveal, "Show hidden cases' sizes, data and output"},
           {"-o,--output", &options->output, "The folder (default: reports/generated), or one student's file",
            "PATH"},
           jobs_flag(*options),
           database_flag(*options)},
          [options] { return report(*options); }};
}

}  // namespace warpgrade::cli
