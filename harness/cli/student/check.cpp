// warpgrade check: judges one submission and stores no grade.
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "authoring/kit_submission.hpp"
#include "cli/context.hpp"
#include "cli/student/estimate_options.hpp"
#include "course/intake/entries.hpp"
#include "course/intake/named_files.hpp"
#include "judge/scoring/result_json.hpp"
#include "output/pages/student_page.hpp"
#include "output/sarif.hpp"
#include "output/terminal/results.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "workflows/check.hpp"

namespace warpgrade::cli {
namespace {

struct CheckOptions : Options {
  std::vector<fs::path> files;
  bool watch = false;
  bool fresh = false;
  bool html = false;
  bool sarif = false;
  EstimateOptions estimate;
};

struct CheckInput {
  Task task;
  NamedFiles files;
};

// In a kit the task may be left out, so that the first word is a file.
CheckOptions with_task_of_kit(CheckOptions options) {
  const std::optional<fs::path> kit = find_kit(".");
  const bool lacks_ending = kit && fs::exists(options.task + ".cu") && options.task != load_task(*kit).name;
  const bool starts_with_file =
      lacks_ending || (is_source_or_notebook(options.task) && !fs::is_directory(options.task));
  if (!options.task.empty() && !starts_with_file) return options;
  if (!kit)
    throw InputError(
        "go into your kit's folder first; outside a kit, check needs a task and a submission, as in: "
        "warpgrade check matmul mm.cu");
  if (starts_with_file) options.files.insert(options.files.begin(), options.task);
  options.task = kit->string();
  return options;
}

CheckInput read_input(const CheckOptions& options) {
  CheckInput input{load_task(find_task_folder(options.task))};
  if (options.files.empty() && !input.task.kit)
    throw InputError(
        fmt::format("check needs a submission too, as in: warpgrade check {} mine.cu", options.task));
  input.files = options.files.empty() ? work_in_kit(input.task) : read_submission(input.task, options.files);
  return input;
}

std::string file_names(const NamedFiles& files) {
  return printable_line(fmt::format("{}", fmt::join(files.taken, ", ")));
}

void compare_with_course(const Task& task, const Toolkit& toolkit) {
  const Kit& kit = *task.kit;
  if (kit.grader != WARPGRADE_VERSION)
    notice(fmt::format("the course has warpgrade {} and this is " WARPGRADE_VERSION ", so results may differ",
                       kit.grader));
  if (kit.toolkit != toolkit.version)
    notice(fmt::format("the course has CUDA {} and this is {}, so results may differ", kit.toolkit,
                       toolkit.version));
  if (!kit.is_unchanged("task.yaml", read_file(task.folder / "task.yaml")))
    notice("task.yaml has been changed, and staff grade with the original");
}

std::string advice_in_kit(const Result& result, const NamedFiles& files) {
  std::vector<std::string> open;
  for (const CriterionResult& criterion : result.criteria) {
    if (criterion.status == Verdict::pending)
      open.push_back(fmt::format("{}{} for {}", short_number(criterion.pending),
                                 criterion.bonus ? " bonus" : "", printable_line(criterion.id)));
  }
  return fmt::format(
      "{}{}Upload: {}\n",
      result.has_lost_points() || result.status == Status::review ? ""
                                                                  : "No point is lost on the public cases.\n",
      open.empty() ? "" : fmt::format("Points that a kit cannot assess: {}.\n", fmt::join(open, ", ")),
      file_names(files));
}

std::string check_json(const Result& result, int indent, bool wants_estimates) {
  Json json = result;
  if (wants_estimates && result.estimates.empty()) json["estimates"] = Json::array();
  return json_text(json, indent) + "\n";
}

Exit check_once(const CheckInput& input, const CheckOptions& options) {
  const Task& task = input.task;
  const Sources& sources = input.files.sources;
  for (const std::string& note : input.files.notes) notice(note);
  const Machine machine = machine_for(task, isolation_with_notice(options), options);
  if (task.kit) compare_with_course(task, machine.toolkit);
  if (input.files.taken.size() > options.files.size() && !options.json && !task.kit)
    notice("the submission is " + file_names(input.files));

  const std::string card = options.estimate.card();
  if (!card.empty() && std::ranges::none_of(task.cases, &Case::timed))
    notice("this task has no timed case, so there is nothing to estimate");
  auto [evidence, result, gpu_obstacle] = check_submission(
      task, sources, machine, {backend_of(options), options.fresh, job_count(options), card});
  result.findings.insert(result.findings.end(), input.files.findings.begin(), input.files.findings.end());
  if (!gpu_obstacle.empty()) notice(gpu_obstacle);
  const std::vector<fs::path> named = options.files.empty() ? std::vector{task.folder} : options.files;
  deliver(options, options.sarif  ? render_sarif(result, locate_sources(sources, named))
                   : options.html ? render_check_page(task, result, sources, evidence)
                   : options.json ? check_json(result, options.watch ? -1 : 2, !card.empty())
                                  : render_result(result, sources, output_palette(options)) +
                                        (task.kit ? advice_in_kit(result, input.files) : ""));
  if (result.status == Status::review) return Exit::could_not_judge;
  return result.has_lost_points() ? Exit::found_fault : Exit::done;
}

// Reads the files again and again, as no notice of a change comes from a Windows drive or a container's
// mount.
[[noreturn]] void watch(const CheckOptions& options) {
  const auto state_of = [](const CheckInput& read) {
    return std::tuple(read.files.sources, evidence_hash(read.task),
                      read_file(read.task.folder / "task.yaml"));
  };
  std::optional<decltype(state_of({}))> checked;
  std::string last_error;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(300))) {
    try {
      // If reading fails, the next reading is checked even if it is the same as before.
      const auto before = std::exchange(checked, std::nullopt);
      const CheckInput input = read_input(options);
      checked = state_of(input);
      if (checked == before) continue;
      last_error.clear();
      if (isatty(STDOUT_FILENO) != 0 && environment_value("TERM") != "dumb") deliver({}, "\x1b[H\x1b[2J");
      check_once(input, options);
      notice("watching " + file_names(input.files) + "; Ctrl-C ends it");
    } catch (const std::runtime_error& error) {
      // An editor may be halfway through saving.
      if (std::exchange(last_error, error.what()) != error.what()) notice(last_error);
    }
  }
}

Exit check(const CheckOptions& given) {
  if (given.sarif && (given.json || given.html))
    throw InputError("give one format: --sarif, --json or --html");
  const CheckOptions options = with_task_of_kit(given);
  const CheckInput input = read_input(options);
  if (options.watch) watch(options);
  return check_once(input, options);
}

}  // namespace

Subcommand check_command() {
  const auto options = std::make_shared<CheckOptions>();
  return {"check",
          "Judge one submission; in a kit it needs no arguments",
          "check matmul mm.cu",
          {task_argument(*options, false),
           {"files", &options->files, "The submission's files, or its folder"},
           {"--watch", &options->watch, "Check again whenever a file is saved"},
           {"--fresh", &options->fresh, "Run it again, even if it has not changed"},
           estimate_flag(options->estimate),
           gpu_flag(options->estimate),
           {"--html", &options->html, "Write a web page; name its file with -o"},
           {"--sarif", &options->sarif, "Write the findings as SARIF, for editors and CI"},
           json_flag(*options),
           backend_flag(*options),
           jobs_flag(*options),
           no_sandbox_flag(*options),
           output_flag(*options)},
          [options] { return check(*options); }};
}

}  // namespace warpgrade::cli
