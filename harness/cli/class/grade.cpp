// warpgrade grade: a class into the gradebook, one submission at a time.
#include "grading/grade.hpp"

#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/context.hpp"
#include "intake/class.hpp"
#include "os/errors.hpp"
#include "os/parallel.hpp"
#include "report/export.hpp"
#include "report/results.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {
namespace {

// One line that is redrawn on a terminal, and a line for each submission elsewhere.
class Progress {
 public:
  Progress(std::string task, std::size_t total) : task_(std::move(task)), total_(total) {
    if (redraws_) fmt::print(stderr, "[0/{}] {}", total_, task_);
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (redraws_) std::fputs("\r\x1b[K", stderr);
  }

  void finished(const std::string& student) {
    constexpr std::size_t longest_name = 40;
    const std::scoped_lock lock(mutex_);
    fmt::print(stderr, "{}[{}/{}] {}: {:.{}}{}", redraws_ ? "\r\x1b[K" : "", ++done_, total_, task_, student,
               longest_name, redraws_ ? "" : "\n");
  }

 private:
  std::string task_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool redraws_ = isatty(STDERR_FILENO) != 0 && environment_value("TERM") != "dumb";
  std::mutex mutex_;
};

// Returns the grader's own failure, if it had one.
std::optional<std::string> grade_one(const Task& task, const Submission& submission, bool fresh,
                                     Assessor& assessor, Gradebook& gradebook) {
  const std::optional<Evidence> earlier =
      gradebook.evidence_for(task.name, submission.student, submission.sources);
  const Evidence evidence = assessor.assess(submission.sources, fresh ? std::nullopt : earlier);
  const Result result = warpgrade::grade(task, evidence);
  const auto fault = std::ranges::find(result.findings, Kind::grader_fault, &Finding::kind);
  const bool failed = fault != result.findings.end();
  // Our failure never replaces what was judged before.
  if (!failed || !earlier) gradebook.record(submission.student, submission.sources, evidence, result);
  if (!failed) return std::nullopt;
  return fmt::format("{} could not be judged{}: {}", submission.student,
                     earlier ? ", and keeps the earlier result" : "", fault->message);
}

Isolation required_isolation(const Options& options) {
  if (options.no_sandbox) return isolation_with_notice(options);
  const Isolation isolation = detect_isolation();
  if (isolation != Isolation::none) return isolation;
  throw GraderFault(
      "no sandbox works here, so submissions would run with all your rights; 'warpgrade doctor' says how to "
      "get one, and --no-sandbox accepts the risk");
}

struct GradeOptions : Options {
  fs::path path;
  bool fresh = false;
};

Exit grade(const GradeOptions& given) {
  const Task task = load_task(find_task_folder(given.task));
  GradeOptions options = given;
  if (options.path.empty())
    options.path = (course_folder(task.folder) / "submissions" / task.name).lexically_normal();
  const ClassIntake intake = read_class(options.path);
  const auto list_skipped = [&] {
    for (const Skipped& skipped : intake.skipped)
      notice(fmt::format("{} {}: {}", skipped.withholds_grade ? "not graded because of" : "left out",
                         skipped.path, skipped.cause));
  };
  if (intake.submissions.empty()) {
    list_skipped();
    throw InputError(
        fmt::format("{} holds no submission: each student needs a .cu file, a folder or an archive",
                    options.path.string()));
  }
  const Machine machine = machine_for(task, required_isolation(options), options, {options.path});
  const fs::path database = gradebook_path(options, task.folder);
  Gradebook gradebook(database, Gradebook::IfMissing::create);
  Assessor assessor(task, machine, backend_of(options));

  std::vector<std::optional<std::string>> faults(intake.submissions.size());
  {
    Progress progress(task.name, intake.submissions.size());
    run_in_parallel(intake.submissions.size(), job_count(options), [&](std::size_t index) {
      faults[index] = grade_one(task, intake.submissions[index], options.fresh, assessor, gradebook);
      progress.finished(intake.submissions[index].student);
    });
  }
  std::vector<Grading> gradings = gradebook.current(task.name);
  std::erase_if(gradings, [&](const Grading& grading) {
    return !std::ranges::binary_search(intake.submissions, grading.student, {}, &Submission::student);
  });
  deliver(options, options.json ? export_json(gradings)
                                : render_class(gradings, output_palette(options)) +
                                      fmt::format("The grades are in {}.\n", database.string()));
  list_skipped();
  if (!assessor.gpu_obstacle().empty()) notice(assessor.gpu_obstacle());
  bool unjudged = std::ranges::any_of(
      gradings, [](const Grading& grading) { return grading.result.status == Status::review; });
  for (const auto& fault : faults) {
    if (fault) notice(*fault);
    unjudged |= fault.has_value();
  }
  if (unjudged) return Exit::could_not_judge;
  return std::ranges::any_of(intake.skipped, &Skipped::withholds_grade) ? Exit::bad_input : Exit::done;
}

}  // namespace

Subcommand grade_command() {
  const auto options = std::make_shared<GradeOptions>();
  return {"grade",
          "Grade a class into the gradebook",
          "grade matmul class.zip",
          {task_argument(*options),
           {"path", &options->path,
            "A folder or archive with an entry for each student (default: submissions/TASK)"},
           {"--fresh", &options->fresh, "Run everything again, even what the gradebook has evidence for"},
           json_flag(*options),
           backend_flag(*options),
           jobs_flag(*options),
           no_sandbox_flag(*options),
           database_flag(*options),
           output_flag(*options)},
          [options] { return grade(*options); }};
}

}  // namespace warpgrade::cli
