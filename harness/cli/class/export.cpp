// warpgrade export: marks as a file, in a platform's own sheet, or the students' sources.
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/delivery.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "course/roster/grade_column.hpp"
#include "output/exports/fill.hpp"
#include "output/exports/formats.hpp"
#include "output/exports/sources.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "workflows/release.hpp"

namespace warpgrade::cli {
namespace {

struct ExportOptions : Options {
  std::string format;
  fs::path fill;
  std::vector<std::string> columns;
  std::string out_of;
  std::string pending;
  std::string missing;
  bool changed = false;
  bool total = false;
  bool reveal = false;
};

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const ExportFormat& format : export_formats()) names.emplace_back(format.name);
  names.emplace_back("sources");
  return names;
}

// Null for the sources, which are a folder.
const ExportFormat* chosen_format(const ExportOptions& options) {
  const auto named = [](const std::string& name) {
    return std::ranges::find(export_formats(), name, &ExportFormat::name);
  };
  const std::string ending = lower_case(options.output.extension().string()).erase(0, 1);
  const std::string name = !options.format.empty()                   ? options.format
                           : options.json                            ? "json"
                           : named(ending) != export_formats().end() ? ending
                                                                     : "csv";
  if (name == "sources") return nullptr;
  if (named(name) != export_formats().end()) return &*named(name);
  const bool is_platform = contains(" moodle canvas blackboard brightspace ", " " + name + " ");
  throw InputError(fmt::format(
      "there is no format '{}'{}", name,
      is_platform ? "; give the platform's own sheet with --fill" : suggest(name, format_names())));
}

bool is_platforms_sheet(const fs::path& file) {
  try {
    return fs::is_regular_file(file) && read_class_sheet(file, {}).platform != Platform::other;
  } catch (const InputError&) {
    return false;
  }
}

Exit export_filled(const ExportOptions& options, const Selection& selection) {
  FillRules rules{parse_column_names(options.columns), std::nullopt, !options.pending.empty(),
                  options.missing == "zero", options.reveal};
  if (!options.out_of.empty()) rules.out_of = sheet_number(options.out_of);
  if (!options.out_of.empty() && rules.out_of.value_or(0) <= 0)
    throw InputError(fmt::format("--out-of {}: that is no number above 0", options.out_of));
  const FilledSheet filled = fill_sheet(options.fill, selection, rules);
  deliver(options, filled.content);
  for (const std::string& note : filled.notes) notice(note);
  if (options.output.empty() && isatty(STDOUT_FILENO) != 0)
    notice("add -o FILE to save the sheet for uploading");
  return filled.needs_settling ? Exit::bad_input : Exit::done;
}

Exit export_marks(const ExportOptions& options) {
  const ExportFormat* format = chosen_format(options);
  if (options.total && !options.task.empty())
    throw InputError("--total is over all tasks; leave the task out");
  if (options.fill.empty() && is_platforms_sheet(options.output))
    throw InputError(fmt::format("{} is a platform's sheet, and would be lost; give it with --fill",
                                 options.output.string()));
  if (!options.fill.empty() && (format == nullptr || format->name != "csv"))
    throw InputError(
        "--fill keeps the sheet's own format; leave out --format and --json, and let -o end as the sheet "
        "does");
  if (options.fill.empty() &&
      (!options.columns.empty() || !options.out_of.empty() || !options.missing.empty()))
    throw InputError("--column, --out-of and --missing go with --fill");
  if (options.output.empty() && (format == nullptr || (!format->is_text && isatty(STDOUT_FILENO) != 0)))
    throw InputError(fmt::format("name the {} to write with -o", format == nullptr ? "folder" : "file"));

  const OpenCourse course(options);
  const Unassessed unassessed = options.pending == "zero"      ? Unassessed::zero
                                : options.pending == "rescale" ? Unassessed::rescale
                                                               : Unassessed::stay;
  const Selection selection{course.marks,    course.task,  unassessed, options.pending == "skip",
                            options.changed, options.total};
  if (!options.fill.empty()) {
    for (const OutdatedMarks& outdated :
         outdated_marks(course.marks, course.task, course.task_folder, Scrutiny::thorough))
      refuse_outdated(outdated, "nothing is filled in");
  }
  // A sheet to fill has just had the thorough check, and for a whole course it would outlast the export.
  tell_of_outdated(course,
                   options.fill.empty() && !course.task.empty() ? Scrutiny::thorough : Scrutiny::quick);
  if (!options.fill.empty()) return export_filled(options, selection);
  if (format != nullptr)
    deliver_in_pieces(options, [&](const Sink& sink) { format->write(selection, sink); });
  if (format == nullptr)
    notice(fmt::format("wrote {} to {}", count_of(export_sources(selection, options.output), "folder"),
                       options.output.string()));
  return Exit::done;
}

}  // namespace

Subcommand export_command() {
  const auto options = std::make_shared<ExportOptions>();
  return {"export",
          "Write the marks of one task or of all, or fill them into a platform's sheet",
          "export matmul --fill worksheet.csv -o upload.csv",
          {task_argument(*options, false),
           {"--format", &options->format,
            fmt::format("{} (default: the ending of -o, else csv)", fmt::join(format_names(), ", ")), "NAME"},
           {"--fill", &options->fill,
            "Fill in this sheet from the platform; without a task, with the course's total", "FILE"},
           column_flag(options->columns),
           {"--out-of", &options->out_of, "With --fill: the maximum to scale to (default: the sheet's)",
            "POINTS"},
           {"--pending",
            &options->pending,
            "What becomes of marks that are pending or under review",
            "HOW",
            {"skip", "zero", "rescale"}},
           {"--missing",
            &options->missing,
            "With --fill: what those get who handed in nothing (default: skip)",
            "HOW",
            {"skip", "zero"}},
           {"--changed", &options->changed, "Only the marks that have moved since their release"},
           {"--total", &options->total, "One row for each student, with the course's total"},
           {"--reveal", &options->reveal, "With --fill: let the feedback tell hidden cases' details"},
           json_flag(*options),
           database_flag(*options),
           output_flag(*options)},
          [options] { return export_marks(*options); }};
}

}  // namespace warpgrade::cli
