// warpgrade kit: what students get, or what a grading platform gets.
#include <algorithm>

#include <fmt/format.h>

#include "authoring/advice.hpp"
#include "authoring/kit_output.hpp"
#include "authoring/platforms/autograder.hpp"
#include "authoring/program_archive.hpp"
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

struct KitOptions : Options {
  fs::path target;
  bool with_program = false;
  std::map<std::string_view, bool> platforms;  // whether each one's flag is given
  AutograderChoices choices;
};

// Null for a students' kit.
const HostedGrader* chosen_platform(const KitOptions& options) {
  const HostedGrader* chosen = nullptr;
  for (const auto& [name, is_given] : options.platforms) {
    if (!is_given) continue;
    if (chosen != nullptr)
      throw InputError(
          fmt::format("give --{} or --{}, not both: each has a kit of its own", chosen->name, name));
    chosen = &platform_named(name);
  }
  const auto refuse_unless = [&](const char* flag, auto takes_flag) {
    if (chosen != nullptr && takes_flag(*chosen)) return;
    std::vector<std::string_view> names;
    for (const HostedGrader* platform : all_platforms()) {
      if (takes_flag(*platform)) names.push_back(platform->name);
    }
    throw InputError(fmt::format("{} goes with --{}", flag, fmt::join(names, " or --")));
  };
  if (options.choices.memory_mb > 0)
    refuse_unless("--memory", [](const HostedGrader& platform) { return platform.memory_mb > 0; });
  if (!options.choices.image.empty())
    refuse_unless("--image", [](const HostedGrader& platform) { return !platform.default_image.empty(); });
  if (options.choices.image.find_first_of(" \t\r\n") != std::string::npos)
    throw InputError("--image takes one name, as in account/grader:1");
  return chosen;
}

bool names_zip(const fs::path& target) {
  return lower_case(target.extension().string()) == ".zip";
}

fs::path kit_target(const KitOptions& options, const Task& task, const HostedGrader* platform) {
  fs::path target = options.target;
  if (target.empty()) {
    target = (course_folder(task.folder) / "kits" / task.name).lexically_normal();
    if (platform != nullptr) target += fmt::format("-{}{}", platform->name, platform->is_zip ? ".zip" : "");
  }
  if (platform != nullptr && platform->is_zip != names_zip(target)) {
    throw InputError(fmt::format(
        "{} takes {}", platform->title,
        platform->is_zip ? "a zip, so -o must end in .zip" : "separate files, so -o must name a folder"));
  }
  if (archive_stem(target.string()) && !names_zip(target)) throw InputError("a kit is a folder or a .zip");
  return target;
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

std::string describe_student_kit(const Task& task, const fs::path& target) {
  const std::set<std::string> withheld = plan_for_students(task).withheld;
  for (const std::string& warning : advise_on_support(task)) notice(warning);
  if (!fs::exists(task.folder / "README.md"))
    notice("the task has no README.md, so the kit has no statement");
  std::vector<std::string> timed;
  for (const Case& test_case : task.cases) {
    if (test_case.timed && !withheld.contains(test_case.name)) timed.push_back(test_case.name);
  }
  return fmt::format(
      "The students' kit is {}, with {}.\n{}{}", target.string(),
      count_of(task.cases.size() - withheld.size() - timed.size(), "public case"),
      timed.empty()
          ? ""
          : fmt::format("For estimates it has the sizes of the timed cases: {}.\n", fmt::join(timed, ", ")),
      withheld.empty() ? "" : fmt::format("It only names the others: {}.\n", fmt::join(withheld, ", ")));
}

std::string write_for_students(const KitMaker& maker, const fs::path& target, bool with_program) {
  Sources files;
  if (with_program) {
    ProgramArchive program = pack_program(oldest_ubuntu);
    if (!program.warning.empty()) notice(program.warning);
    files[program_archive_name] = std::move(program.bytes);
  }
  write_kit(target, maker.task.name, make_student_kit(maker, std::move(files)));
  return describe_student_kit(maker.task, target);
}

std::string write_for_platform(const KitMaker& maker, const fs::path& target, const HostedGrader& platform,
                               const AutograderChoices& choices) {
  const Autograder autograder = make_autograder(platform, maker, choices);
  write_kit(target, "", autograder.files);
  for (const std::string& warning : autograder.warnings) notice(warning);
  if (platform.readers == Readers::students)
    return describe_student_kit(maker.task, target) + autograder.instructions;
  return fmt::format(
      "The autograder is {}. Keep it from students: it holds the hidden cases and the course's secret "
      "seed.\n{}",
      target.string(), autograder.instructions);
}

Exit write_chosen_kit(KitOptions options) {
  const HostedGrader* platform = chosen_platform(options);
  Task task = load_task(find_task_folder(options.task));
  const fs::path target = kit_target(options, task, platform);
  // The staff's own runs must draw the same hidden inputs.
  if (platform != nullptr && platform->readers == Readers::staff && !task.kit)
    task.secret_seed = ensure_secret_seed(task.folder);
  options.backend = "sim";
  const Machine machine = machine_for(task, isolation_with_notice(options), options);
  Assessor assessor(task, machine, BackendChoice::simulator, std::ranges::any_of(task.cases, &Case::timed));
  const KitMaker maker{task, assessor, machine.toolkit, job_count(options)};
  deliver(options,
          printable(platform != nullptr ? write_for_platform(maker, target, *platform, options.choices)
                                        : write_for_students(maker, target, options.with_program)));
  return Exit::done;
}

}  // namespace

Subcommand kit_command() {
  const auto options = std::make_shared<KitOptions>();
  std::vector<Flag> flags = {
      task_argument(*options),
      {"-o,--output", &options->target, "A folder or a .zip (default: in the course's kits folder)", "PATH"},
      {"--with-program", &options->with_program, "Add warpgrade itself, so that students need one download"}};
  for (const HostedGrader* platform : all_platforms()) {
    flags.push_back({fmt::format("--{}", platform->name), &options->platforms[platform->name],
                     fmt::format("Write an autograder for {}, {} the hidden cases", platform->title,
                                 platform->readers == Readers::staff ? "with" : "without")});
  }
  flags.insert(flags.end(), {{"--memory",
                              &options->choices.memory_mb,
                              "The memory of the autograder's container (default: the platform's usual)",
                              "MB",
                              {},
                              {{512, 1 << 20}}},
                             {"--image", &options->choices.image,
                              "The name that you publish the grader's image under", "NAME"},
                             jobs_flag(*options),
                             no_sandbox_flag(*options)});
  return {"kit", "Write what students get, or an autograder for a platform",
          "kit matmul -o matmul.zip --with-program", flags, [options] { return write_chosen_kit(*options); }};
}

}  // namespace warpgrade::cli
