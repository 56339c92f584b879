// warpgrade adjust: staff's decisions about a mark, singly or from a CSV file.
#include <algorithm>

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/examination.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "course/intake/named_files.hpp"
#include "output/exports/json.hpp"
#include "output/terminal/changes.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "workflows/adjust.hpp"
#include "workflows/correction.hpp"

namespace warpgrade::cli {
namespace {

struct AdjustOptions : Options {
  std::string student;
  std::map<Action, std::string> values;
  std::vector<std::string> criteria;
  bool excuse = false;
  std::vector<fs::path> corrected;
  std::string penalty;
  fs::path from;
  bool alone = false;
  std::string who;
  std::string why;
};

std::vector<Adjustment> adjustments_in(const AdjustOptions& options, const Adjustment& usual) {
  std::vector<Adjustment> adjustments;
  const auto add = [&](Action action, const std::string& value, const std::string& subject = "") {
    adjustments.push_back({action, printable(trim(value)), subject, 0, usual.who, usual.why});
  };
  for (const std::string& given : options.criteria) {
    const std::size_t sign = given.rfind('=');
    if (sign == std::string::npos)
      throw InputError(fmt::format("--criterion {}: write it as ID=POINTS", given));
    add(Action::criterion, given.substr(sign + 1), given.substr(0, sign));
  }
  for (const auto& [action, value] : options.values) {
    if (!value.empty()) add(action, value);
  }
  if (options.excuse) add(Action::excuse, "");
  // What a score is set to comes after all that it overrules, and after the undoing of an earlier one.
  std::ranges::stable_sort(adjustments, {}, [](const Adjustment& one) {
    return std::pair(one.action != Action::undo, one.action <= Action::add);
  });
  return adjustments;
}

std::vector<MarkChange> correct(const AdjustOptions& options, const OpenCourse& course,
                                const Adjustment& usual) {
  const Task task = load_task_for_grading(options, SeedRule::keep);
  return enter_correction(
      course.marks, task,
      {options.student, options.alone, options.corrected.front().filename().string(),
       read_submission(task, options.corrected).sources, options.penalty, usual.who, usual.why},
      examiner_for(options, {}));
}

Exit adjust(const AdjustOptions& options) {
  const Adjustment usual{.who = acting_person(options.who), .why = printable_line(options.why)};
  const std::vector<Adjustment> adjustments = adjustments_in(options, usual);
  const int ways = static_cast<int>(!adjustments.empty()) + static_cast<int>(!options.corrected.empty()) +
                   static_cast<int>(!options.from.empty());
  if (ways == 0)
    throw InputError(
        "say what to adjust, as in: warpgrade adjust matmul STUDENT --add 5 --why TEXT; see 'warpgrade "
        "adjust --help'");
  if (ways > 1) throw InputError("--from and --corrected each need a command of their own");
  if (options.from.empty() == options.student.empty())
    throw InputError(options.from.empty() ? "adjust needs a task and a student"
                                          : "with --from, the file names the students");
  if (options.from.empty() && trim(options.why).empty())
    throw InputError("every adjustment needs its reason: give --why");
  if (!options.penalty.empty() && options.corrected.empty())
    throw InputError("--penalty goes with --corrected; --add takes points away, as in --add -5");

  const OpenCourse course(options);
  std::vector<AdjustRequest> requests = {{"", course.task, options.student, adjustments}};
  if (!options.from.empty()) requests = read_requests(options.from, course.task, usual);
  const std::vector<MarkChange> moves = options.corrected.empty()
                                            ? enter_requests(course.marks, requests, options.alone)
                                            : correct(options, course, usual);
  deliver(options, options.json ? changes_json(moves) : render_changes(moves, output_palette(options)));
  return Exit::done;
}

}  // namespace

Subcommand adjust_command() {
  const auto options = std::make_shared<AdjustOptions>();
  auto& values = options->values;
  return {"adjust", "Change a mark, extend a deadline, excuse, comment or settle a review",
          "adjust matmul mnovak --extend '2 days' --why 'was ill'",
          flags_of({{task_argument(*options, false),
                     {"student", &options->student, "A name or any id, or a team's name"},
                     {"--why", &options->why, "The reason, which is required", "TEXT"},
                     who_flag(options->who),
                     {"--score", &values[Action::score], "Set the final score", "POINTS"},
                     {"--add", &values[Action::add], "Add points, or take them away with a negative number",
                      "POINTS"},
                     {"--criterion", &options->criteria,
                      "Set a criterion's points, or change them with a sign; may be repeated", "ID=POINTS"},
                     {"--extend", &values[Action::extend],
                      "Extend the deadline by a length of time, or to a time", "WHEN"},
                     {"--late-days", &values[Action::late_days], "Set the number of late days", "N"},
                     {"--excuse", &options->excuse, "Leave the task out of the student's total"},
                     {"--comment", &values[Action::comment], "Add a comment for the student", "TEXT"},
                     {"--settle",
                      &values[Action::settle],
                      "End a review, without or with the points in question",
                      "HOW",
                      {"as-is", "full"}},
                     {"--attempt", &values[Action::attempt], "Choose the attempt that counts", "N"},
                     {"--corrected", &options->corrected,
                      "Grade this file or folder in place of the student's", "PATH"},
                     {"--penalty", &options->penalty,
                      "What the correction costs, in points or as a percentage", "POINTS"},
                     {"--undo", &values[Action::undo], "Take back the adjustment with this number", "N"},
                     {"--from", &options->from, "Read adjustments from a CSV file", "FILE"},
                     {"--alone", &options->alone, "Leave the rest of the student's team as it is"}},
                    examination_flags(*options),
                    {json_flag(*options), database_flag(*options), output_flag(*options)}}),
          [options] { return adjust(*options); }};
}

}  // namespace warpgrade::cli
