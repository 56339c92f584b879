// warpgrade verify: verifies one task, or all of the course's.
#include "authoring/verify.hpp"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/author/commands.hpp"
#include "cli/context.hpp"
#include "evidence/json.hpp"
#include "output/terminal/findings.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {
namespace {

std::string render_verification(const Task& task, const Verification& verification, const Palette& palette) {
  std::string text;
  Table table({printable_line(task.name), "result", ""});
  for (const SubmissionCheck& check : verification.checks) {
    text += render_findings(check.findings, check.sources, palette);
    table.add({{printable_line(check.subject)},
               {check.passed ? "ok" : "failed", check.passed ? Tone::good : Tone::bad},
               {printable(check.outcome)}});
  }
  text += table.render(palette);
  for (const std::string& warning : verification.warnings)
    text += fmt::format("{} {}\n", palette.paint(Tone::doubtful, "warning:"), printable(warning));
  std::string closing =
      printable_line(task.name) + (verification.passed() ? " is verified" : " is not ready");
  if (!verification.warnings.empty())
    closing += ", with " + count_of(verification.warnings.size(), "warning");
  return text + palette.paint(verification.passed() ? Tone::good : Tone::bad, closing) + "\n";
}

Json verification_json(const Task& task, const Verification& verification) {
  Json checks = Json::array();
  for (const SubmissionCheck& check : verification.checks) {
    checks.push_back({{"subject", check.subject},
                      {"holds", check.passed},
                      {"outcome", check.outcome},
                      {"findings", check.findings}});
  }
  return {{"task", task.name},
          {"holds", verification.passed()},
          {"proofs", checks},
          {"warnings", verification.warnings}};
}

std::vector<Task> tasks_to_verify(const Options& options) {
  if (!options.task.empty()) return {load_task(find_task_folder(options.task))};
  const std::optional<fs::path> course = find_course(".");
  if (!course)
    throw InputError("this folder is in no course; go to one, or give the path of a task's folder");
  std::vector<Task> tasks;
  for (const std::string& name : task_names(*course))
    tasks.push_back(load_task(fs::proximate(*course / "assignments" / name)));
  if (tasks.empty()) throw InputError("the course has no task; make one with 'warpgrade new NAME'");
  return tasks;
}

Exit verify_tasks(const Options& options) {
  const std::vector<Task> tasks = tasks_to_verify(options);
  const Isolation isolation = isolation_with_notice(options);
  Json reports = Json::array();
  std::string text;
  bool all_passed = true;
  for (const Task& task : tasks) {
    const Machine machine = machine_for(task, isolation, options);
    Assessor assessor(task, machine, backend_of(options));
    if (!assessor.gpu_obstacle().empty()) notice(assessor.gpu_obstacle());
    const Verification verification = verify_task(task, assessor, job_count(options));
    all_passed &= verification.passed();
    reports.push_back(verification_json(task, verification));
    text += (&task == &tasks.front() ? "" : "\n") +
            render_verification(task, verification, output_palette(options));
    if (!options.json && options.output.empty()) deliver(options, std::exchange(text, ""));
  }
  deliver(options, options.json ? json_text({{"schema", 1}, {"tasks", reports}}, 2) + "\n" : text);
  return all_passed ? Exit::done : Exit::found_fault;
}

}  // namespace

Subcommand verify_command() {
  const auto options = std::make_shared<Options>();
  return {"verify",
          "Verify a task, or all tasks, by grading the reference, the starter and the examples",
          "verify transpose",
          {task_argument(*options, false), json_flag(*options), backend_flag(*options), jobs_flag(*options),
           no_sandbox_flag(*options), output_flag(*options)},
          [options] { return verify_tasks(*options); }};
}

}  // namespace warpgrade::cli
