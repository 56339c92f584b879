// warpgrade show: the course's totals, a task's class, or one student's mark and its history.
#include <algorithm>

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/delivery.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "output/exports/formats.hpp"
#include "output/exports/json.hpp"
#include "output/exports/sources.hpp"
#include "output/terminal/history.hpp"
#include "output/terminal/marks.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

struct ShowOptions : Options {
  std::string student;
  fs::path sources;
  unsigned attempt = 0;
};

void write_attempt(const ShowOptions& options, Gradebook& gradebook, const MarkHistory& history) {
  const std::vector<Attempt>& attempts = history.record.attempts;
  const auto attempt = options.attempt > 0
                           ? std::ranges::find(attempts, options.attempt, &Attempt::number)
                           : std::ranges::find(attempts, history.mark.graded_attempt, &Attempt::id);
  if (attempt == attempts.end())
    throw InputError(
        fmt::format("{} has {}", history.mark.student->handle, count_of(attempts.size(), "attempt")));
  const Sources sources = gradebook.sources_of(attempt->id);
  write_sources(sources, options.sources);
  notice(fmt::format("wrote {} of attempt {} to {}", count_of(sources.size(), "file"), attempt->number,
                     options.sources.string()));
}

Exit show(const ShowOptions& options) {
  if (!options.sources.empty() && options.student.empty())
    throw InputError("--sources needs a student; 'warpgrade export --format sources' writes everybody's");
  if (options.attempt > 0 && options.sources.empty()) throw InputError("--attempt goes with --sources");
  OpenCourse course(options);
  const Palette palette = output_palette(options);
  const Selection selection{.course = course.marks, .task = course.task, .totals_only = course.task.empty()};
  if (!options.student.empty()) {
    const MarkHistory history =
        history_of(course.marks, course.task, course.marks.directory().named(options.student));
    if (!options.sources.empty()) write_attempt(options, course.gradebook, history);
    if (options.json || options.sources.empty())
      deliver(options, options.json ? history_json(history) : render_history(history, palette));
  } else if (options.json) {
    deliver_in_pieces(options, [&](const Sink& sink) { export_json(selection, sink); });
  } else {
    deliver(options, course.task.empty() ? render_totals(selection.visit(nullptr), palette)
                                         : render_class(course.marks.marks_for(course.task), palette));
  }
  const bool shows_class = !course.task.empty() && options.student.empty();
  tell_of_outdated(course, shows_class ? Scrutiny::thorough : Scrutiny::quick);
  return Exit::done;
}

}  // namespace

Subcommand show_command() {
  const auto options = std::make_shared<ShowOptions>();
  return {"show",
          "Show a student's mark and history, a task's class, or the course's totals",
          "show matmul mnovak",
          {task_argument(*options, false),
           {"student", &options->student, "A name or any id"},
           {"--sources", &options->sources, "Write the source that was graded into this folder", "FOLDER"},
           {"--attempt", &options->attempt, "With --sources: write this attempt's instead", "N"},
           json_flag(*options),
           database_flag(*options),
           output_flag(*options)},
          [options] { return show(*options); }};
}

}  // namespace warpgrade::cli
