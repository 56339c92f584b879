// warpgrade kit: what students get, or what Gradescope gets.
#include <fmt/format.h>

#include "authoring/gradescope.hpp"
#include "authoring/kit_output.hpp"
#include "cli/author/commands.hpp"
#include "cli/context.hpp"
#include "course/intake/entries.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "task/secret_seed.hpp"

namespace warpgrade::cli {
namespace {

constexpr unsigned stock_container_mb = 768;

struct KitOptions : Options {
  fs::path target;
  bool with_program = false;
  bool gradescope = false;
  unsigned memory_mb = 0;
};

bool names_zip(const fs::path& target) {
  return lower_case(target.extension().string()) == ".zip";
}

// A place that cannot be written to is the user's choice.
void write_kit(const fs::path& target, const fs::path& top, const Sources& files) {
  try {
    if (names_zip(target)) return write_kit_zip(target, top, files);
    write_kit_folder(target, files);
  } catch (const GraderFault& fault) {
    throw InputError(fault.what());
  }
}

std::string write_for_students(const KitMaker& maker, const KitOptions& options) {
  const Task& task = maker.task;
  write_kit(options.target, task.name, make_student_kit(maker, options.with_program));
  std::vector<std::string> withheld;
  for (const Case& test_case : task.cases) {
    if (test_case.hidden || test_case.timed) withheld.push_back(test_case.name);
  }
  if (!fs::exists(task.folder / "README.md"))
    notice("the task has no README.md, so the kit has no statement");
  return fmt::format(
      "The students' kit is {}, with {}.\n{}", options.target.string(),
      count_of(task.cases.size() - withheld.size(), "public case"),
      withheld.empty() ? "" : fmt::format("It only names the others: {}.\n", fmt::join(withheld, ", ")));
}

std::string write_for_gradescope(const KitMaker& maker, const KitOptions& options) {
  const unsigned memory_mb = options.memory_mb > 0 ? options.memory_mb : stock_container_mb;
  const Autograder autograder = make_autograder(maker, memory_mb);
  write_kit(options.target, "", autograder.files);
  for (const std::string& name : autograder.too_large) {
    notice(
        fmt::format("the fallback case '{}' does not fit {} MB; points that depend on it will wait for staff",
                    name, memory_mb));
  }
  return fmt::format(
      "The autograder is {}. Keep it from students: it holds the hidden cases and the course's secret seed.\n"
      "In Gradescope, set the autograder's points to {}.\n",
      options.target.string(), short_number(autograder_points(maker.task)));
}

Exit write_chosen_kit(KitOptions options) {
  if (options.memory_mb > 0 && !options.gradescope) throw InputError("--memory goes with --gradescope");
  Task task = load_task(find_task_folder(options.task));
  if (options.target.empty()) {
    options.target = (course_folder(task.folder) / "kits" / task.name).lexically_normal();
    if (options.gradescope) options.target += "-gradescope.zip";
  }
  if (options.gradescope && !names_zip(options.target))
    throw InputError("Gradescope takes a zip, so -o must end in .zip");
  if (archive_stem(options.target.string()) && !names_zip(options.target))
    throw InputError("a kit is a folder or a .zip");
  // The staff's own runs must draw the same hidden inputs.
  if (options.gradescope && !task.kit) task.secret_seed = ensure_secret_seed(task.folder);
  options.backend = "sim";
  const Machine machine = machine_for(task, isolation_with_notice(options), options);
  Assessor assessor(task, machine, BackendChoice::simulator);
  const KitMaker maker{task, assessor, machine.toolkit, job_count(options)};
  deliver(options,
          printable((options.gradescope ? write_for_gradescope : write_for_students)(maker, options)));
  return Exit::done;
}

}  // namespace

Subcommand kit_command() {
  const auto options = std::make_shared<KitOptions>();
  return {
      "kit",
      "Write what students get, or a Gradescope autograder",
      "kit matmul -o matmul.zip --with-program",
      {task_argument(*options),
       {"-o,--output", &options->target, "A folder or a .zip (default: in the course's kits folder)", "PATH"},
       {"--with-program", &options->with_program, "Add warpgrade itself, so that students need one download"},
       {"--gradescope", &options->gradescope, "Write an autograder, which has the hidden cases too"},
       {"--memory",
        &options->memory_mb,
        "The autograder container's memory (default: 768)",
        "MB",
        {},
        {{512, 1 << 20}}},
       jobs_flag(*options),
       no_sandbox_flag(*options)},
      [options] { return write_chosen_kit(*options); }};
}

}  // namespace warpgrade::cli
