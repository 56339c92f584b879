// warpgrade check: judges one submission and stores nothing.
#include <fmt/format.h>

#include "cli/context.hpp"
#include "grading/grade.hpp"
#include "grading/result_json.hpp"
#include "intake/named_files.hpp"
#include "os/errors.hpp"
#include "report/results.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {

namespace {

struct CheckOptions : Options {
  std::vector<fs::path> files;
};

Exit check(const CheckOptions& options) {
  if (options.files.empty())
    throw InputError("check needs a task and a submission, as in: warpgrade check matmul mm.cu");
  const Task task = load_task(find_task_folder(options.task));
  const Sources sources = read_named_files(options.files, IncludeReach::own_folder).sources;
  const Machine machine = machine_for(task, isolation_with_notice(options), options);
  Assessor assessor(task, machine, backend_of(options));
  if (!assessor.gpu_obstacle().empty()) notice(assessor.gpu_obstacle());
  if (sources.size() > options.files.size() && !options.json) {
    std::vector<std::string> names;
    for (const auto& source : sources) names.push_back(source.first);
    notice(fmt::format("the submission is {}", fmt::join(names, ", ")));
  }

  const Result result = warpgrade::grade(task, assessor.assess(sources, std::nullopt, job_count(options)));
  deliver(options, options.json ? encode_result(result, 2) + "\n"
                                : render_result(result, sources, output_palette(options)));
  if (result.status == Status::review) return Exit::could_not_judge;
  return result.has_lost_points() ? Exit::found_fault : Exit::done;
}

}  // namespace

Subcommand check_command() {
  const auto options = std::make_shared<CheckOptions>();
  return {"check",
          "Judge one submission; nothing is stored",
          "check matmul mm.cu",
          {task_argument(*options),
           {"files", &options->files, "The submission's files, or its folder"},
           json_flag(*options),
           backend_flag(*options),
           jobs_flag(*options),
           no_sandbox_flag(*options),
           output_flag(*options)},
          [options] { return check(*options); }};
}

}  // namespace warpgrade::cli
