// warpgrade gradescope: grades the one submission in an autograder's container.
#include "authoring/gradescope.hpp"

#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "authoring/kit_submission.hpp"
#include "cli/author/commands.hpp"
#include "cli/context.hpp"
#include "course/intake/named_files.hpp"
#include "judge/scoring/grade.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {
namespace {

struct GradescopeOptions : Options {
  fs::path submission;
};

// A container may offer no sandbox. Then only file modes keep the hidden cases and the results from the
// submission, so it must not run as root; and as the same user it must not get at this process's memory.
void give_up_root(const Task& task) {
  constexpr uid_t nobody = 65534;
  fs::permissions(task.folder, fs::perms::owner_all);
  if (setgroups(0, nullptr) != 0 || setgid(nobody) != 0 || setuid(nobody) != 0 ||
      prctl(PR_SET_DUMPABLE, 0) != 0)
    throw system_fault("give up root");
}

Result grade_upload(const Task& task, const Sources& sources) {
  const bool is_root = geteuid() == 0;
  if (is_root) give_up_root(task);
  const TempFolder home;
  for (const char* name : {"HOME", "XDG_CACHE_HOME"}) setenv(name, home.path().c_str(), 1);
  const Isolation isolation = detect_isolation();
  if (isolation == Isolation::none && !is_root)
    throw GraderFault("without a sandbox only root can keep the hidden cases from the submission");
  notice(fmt::format("sandbox: {}", name_of(isolation)));
  const Machine machine = inspect_machine(isolation, {task.folder}, false);
  Assessor assessor(task, machine, BackendChoice::simulator);
  // One case at a time, as the container's memory is small whatever cores it shows.
  Result result = warpgrade::grade(task, assessor.assess(sources, std::nullopt, 1));
  const auto fault = std::ranges::find(result.findings, FindingKind::grader_fault, &Finding::kind);
  if (fault != result.findings.end()) throw GraderFault(fault->message);
  return result;
}

// Writes nothing if the grader fails: Gradescope then reports a failed autograder, not a zero.
Exit grade_for_gradescope(const GradescopeOptions& options) {
  const Task task = load_task(find_task_folder(options.task));
  if (!task.kit) throw InputError("this takes the task folder of a zip that 'kit --gradescope' has made");
  Sources sources;
  try {
    sources =
        without_kit_files(task, read_named_files({options.submission}, IncludeReach::own_folder).sources);
  } catch (const InputError& error) {
    if (!fs::is_directory(options.submission)) throw;
    deliver(options, gradescope_refusal(printable(error.what())));
    return Exit::done;
  }
  deliver(options, gradescope_results(task, grade_upload(task, sources), sources));
  return Exit::done;
}

}  // namespace

Subcommand gradescope_command() {
  const auto options = std::make_shared<GradescopeOptions>();
  return {"gradescope",
          "Print Gradescope's results.json for one submission; an autograder calls this",
          "gradescope /autograder/source/task /autograder/submission",
          {task_argument(*options),
           {.names = "submission", .target = &options->submission, .help = "Its folder", .required = true}},
          [options] { return grade_for_gradescope(*options); }};
}

}  // namespace warpgrade::cli
