#include "cli/context.hpp"

#include <unistd.h>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/parallel.hpp"
#include "system/text/encoding.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {

fs::path course_folder(const fs::path& task_folder) {
  std::optional<fs::path> course = find_course(".");
  if (!course && !task_folder.empty()) course = find_course(task_folder);
  return fs::proximate(course.value_or("."));
}

fs::path gradebook_path(const Options& options, const fs::path& task_folder) {
  return options.database.empty() ? (course_folder(task_folder) / "gradebook.db").lexically_normal()
                                  : options.database;
}

Isolation isolation_with_notice(const Options& options) {
  const Isolation isolation = options.no_sandbox ? Isolation::none : detect_isolation();
  if (isolation == Isolation::none)
    notice("there is no sandbox: the code runs with all your rights; 'warpgrade doctor' says more");
  return isolation;
}

Machine machine_for(const Task& task, Isolation isolation, const Options& options,
                    std::vector<fs::path> secrets) {
  for (const auto* paths : {&task.reference_paths, &task.sequential_paths})
    secrets.insert(secrets.end(), paths->begin(), paths->end());
  secrets.insert(secrets.end(), {task.folder, find_course(task.folder).value_or(task.folder),
                                 gradebook_path(options, task.folder)});
  return inspect_machine(isolation, std::move(secrets),
                         backend_of(options) != BackendChoice::simulator && !task.kit);
}

BackendChoice backend_of(const Options& options) {
  if (options.backend == "auto") return BackendChoice::automatic;
  return options.backend == "sim" ? BackendChoice::simulator : BackendChoice::gpu;
}

unsigned job_count(const Options& options) {
  return options.jobs > 0 ? options.jobs : available_cores();
}

void notice(std::string_view text) {
  fmt::print(stderr, "{} {}\n", Palette::for_descriptor(STDERR_FILENO).paint(Tone::remark, "note:"),
             printable(text));
}

void deliver(const Options& options, std::string_view text) {
  if (options.output.empty() || options.output == "-") {
    if (!write_exactly(STDOUT_FILENO, text.data(), text.size()) && errno != EPIPE)
      throw system_fault("write the output");
    return;
  }
  const auto earlier =
      fs::is_regular_file(options.output) ? read_file_if_present(options.output) : std::nullopt;
  if (earlier && earlier->starts_with("SQLite format")) {
    throw InputError(fmt::format("{} is a database; -o names the file to write, and --db the gradebook",
                                 options.output.string()));
  }
  try {
    // A device, a pipe or a link is written to, not replaced.
    const bool replaces =
        !fs::exists(options.output) || fs::is_regular_file(fs::symlink_status(options.output));
    (replaces ? publish_file : write_file)(options.output, text);
  } catch (const GraderFault& fault) {
    throw InputError(fault.what());
  }
}

Palette output_palette(const Options& options) {
  return options.output.empty() ? Palette::for_descriptor(STDOUT_FILENO) : Palette{};
}

}  // namespace warpgrade::cli
