// warpgrade show and warpgrade export: reading the gradebook.
#include <algorithm>

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/context.hpp"
#include "os/errors.hpp"
#include "report/export.hpp"
#include "report/results.hpp"
#include "task/load.hpp"
#include "text/strings.hpp"

namespace warpgrade::cli {
namespace {

// The task's folder need not exist any more: the gradebook holds all that is shown.
fs::path folder_if_any(const std::string& task) {
  return !task.empty() && fs::exists(fs::path(task) / "task.yaml") ? fs::path(task) : fs::path();
}

std::string graded_task(Gradebook& gradebook, const std::string& given) {
  const std::vector<std::string> known = gradebook.tasks();
  std::string name = folder_if_any(given).empty() ? given : task_name_of(given);
  if (!name.empty() && std::ranges::count(known, name) == 0) {
    throw InputError(fmt::format("the gradebook has no grades for task '{}'{}", name, suggest(name, known)));
  }
  return name;
}

struct ReaderOptions : Options {
  std::string student;
  std::string format;
};

Exit show(const ReaderOptions& options) {
  Gradebook gradebook(gradebook_path(options, folder_if_any(options.task)), Gradebook::IfMissing::fail);
  const std::string task = graded_task(gradebook, options.task);
  const Palette palette = output_palette(options);
  if (options.student.empty()) {
    const std::vector<Grading> gradings = gradebook.current(task);
    deliver(options, options.json ? export_json(gradings) : render_class(gradings, palette));
    return Exit::done;
  }
  const std::vector<Grading> history = gradebook.history(task, options.student);
  if (history.empty()) {
    std::vector<std::string> students;
    for (const Grading& grading : gradebook.current(task)) students.push_back(grading.student);
    throw InputError(fmt::format("task '{}' has no student '{}'{}", task, options.student,
                                 suggest(options.student, students)));
  }
  const Grading& latest = history.back();
  deliver(
      options,
      options.json
          ? history_json(history)
          : fmt::format(
                "{}\n\n{}\n{}",
                palette.paint(Tone::strong, fmt::format("{}, attempt {}", latest.student, latest.attempt)),
                render_result(latest.result, gradebook.sources_of(task, latest.student, latest.attempt),
                              palette),
                render_history(history, palette)));
  return Exit::done;
}

Exit export_grades(const ReaderOptions& options) {
  std::string name = options.format;
  if (name.empty()) name = options.json || options.output.extension() == ".json" ? "json" : "csv";
  const auto format = std::ranges::find(export_formats(), name, &ExportFormat::name);
  if (format == export_formats().end()) {
    std::vector<std::string> names;
    for (const ExportFormat& known : export_formats()) names.emplace_back(known.name);
    throw InputError(fmt::format("there is no format '{}'{}", name, suggest(name, names)));
  }
  Gradebook gradebook(gradebook_path(options, folder_if_any(options.task)), Gradebook::IfMissing::fail);
  deliver(options, format->write(gradebook.current(graded_task(gradebook, options.task))));
  return Exit::done;
}

}  // namespace

std::vector<Subcommand> class_commands() {
  const auto options = std::make_shared<ReaderOptions>();
  return {grade_command(),
          {"show",
           "Show a student's result and history, or a task's class",
           "show matmul tiled-16",
           {task_argument(*options),
            {"student", &options->student, "As the class's table names them"},
            json_flag(*options),
            database_flag(*options),
            output_flag(*options)},
           [options] { return show(*options); }},
          {"export",
           "Write the grades of one task, or of all",
           "export matmul --format csv -o grades.csv",
           {task_argument(*options, false),
            {"--format", &options->format, "csv (the default) or json"},
            json_flag(*options),
            database_flag(*options),
            output_flag(*options)},
           [options] { return export_grades(*options); }}};
}

}  // namespace warpgrade::cli
