// warpgrade autograde: grades the one submission in a platform's container.
#include <fmt/format.h>

#include "authoring/platforms/hosted_run.hpp"
#include "cli/author/commands.hpp"
#include "cli/context.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {
namespace {

struct AutogradeOptions : Options {
  std::string platform;
  fs::path submission;
};

Exit autograde(const AutogradeOptions& options) {
  const HostedGrader& platform = platform_named(options.platform);
  const HostedRun run = grade_hosted(platform, load_task(find_task_folder(options.task)), options.submission);
  fmt::print(stderr, "{}", run.staff_log);
  deliver(options, run.report);
  return Exit::done;
}

Flag submission_argument(AutogradeOptions& options) {
  return {.names = "submission", .target = &options.submission, .help = "Its folder", .required = true};
}

}  // namespace

Subcommand autograde_command() {
  const auto options = std::make_shared<AutogradeOptions>();
  return {"autograde",
          "Print a platform's result for one submission; its autograder calls this",
          "autograde prairielearn /grade/tests/task /grade/student",
          {{.names = "platform", .target = &options->platform, .help = "As in kit's flag", .required = true},
           task_argument(*options),
           submission_argument(*options)},
          [options] { return autograde(*options); }};
}

Subcommand gradescope_command() {
  const auto options = std::make_shared<AutogradeOptions>();
  options->platform = gradescope_platform.name;
  return {"gradescope",
          "The same as 'autograde gradescope'",
          "gradescope /autograder/source/task /autograder/submission",
          {task_argument(*options), submission_argument(*options)},
          [options] { return autograde(*options); }};
}

}  // namespace warpgrade::cli
