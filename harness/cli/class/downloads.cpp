#include "cli/class/downloads.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "course/intake/definitions.hpp"
#include "judge/scoring/result_json.hpp"
#include "output/terminal/wording.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "task/shape.hpp"

namespace warpgrade::cli {
namespace {

// What needs settling comes last, where it is seen.
void tell_remarks(std::vector<Remark> remarks) {
  std::ranges::stable_sort(remarks, {}, &Remark::needs_settling);
  for (const Remark& remark : remarks)
    notice(remark.path.empty() ? remark.text : fmt::format("{}: {}", remark.path, remark.text));
}

std::set<std::string> known_canvas_ids(const DownloadOptions& options, const Task& task,
                                       const MatchingRules& rules) {
  std::set<std::string> ids;
  const Directory directory =
      Gradebook(gradebook_path(options, task.folder), Gradebook::IfMissing::pretend).directory();
  for (const auto& student : directory.students()) ids.insert(student.second.id(IdKind::canvas));
  if (!rules.sheet) return ids;
  for (const SheetRow& row : rules.sheet->rows) ids.insert(rules.sheet->text(row, Role::canvas));
  return ids;
}

// Grading it would give everybody a new attempt, worth nothing.
void refuse_another_tasks(const Download& download, const Task& task, const fs::path& path) {
  const auto count_defining = [&](const std::string& function) {
    return static_cast<std::size_t>(std::ranges::count_if(
        download.submissions,
        [&](const Submission& submission) { return !files_defining(submission.sources, function).empty(); }));
  };
  const std::optional<fs::path> course = find_course(task.folder);
  // The course's own files may define the entry.
  if (entry_of(task) == nullptr || !task.support.empty() || !course || download.submissions.size() < 2 ||
      count_defining(entry_name(task)) > 0)
    return;
  for (const auto& folder : fs::directory_iterator(*course / "assignments")) {
    std::string entry;
    try {
      entry = entry_name(load_task(folder));
    } catch (const InputError&) {
      continue;
    }
    if (entry != "main" && 2 * count_defining(entry) > download.submissions.size()) {
      throw InputError(fmt::format("{} is for the task {}: most submissions define {}, and none {}",
                                   path.string(), task_name_of(folder), entry, entry_name(task)));
    }
  }
}

void tell_of_later_attempts(const Registration& registration, const std::map<StudentId, const Mark*>& marks) {
  std::map<std::string, bool> is_overtaken;
  for (const RegisteredAttempt& entered : registration.attempts) {
    bool& overtaken = is_overtaken.emplace(entered.student, true).first->second;
    overtaken &= marks.at(entered.attempt.student)->attempt > entered.attempt.number &&
                 entered.attempt.arrival.problem.empty();
  }
  std::vector<std::string> students;
  for (const auto& [student, overtaken] : is_overtaken) {
    if (overtaken) students.push_back(student);
  }
  if (!students.empty())
    notice(
        fmt::format("an attempt that was entered after this download counts for {}; 'warpgrade adjust "
                    "--attempt' chooses another",
                    fmt::join(students, "; ")));
}

std::string registration_json(const Intake& intake, const Registration& registration) {
  Json json = {{"schema", result_schema},
               {"layout", intake.download.layout},
               {"submissions", Json::array()},
               {"remarks", Json::array()},
               {"clutter", intake.download.clutter}};
  for (const RegisteredAttempt& entered : registration.attempts) {
    const Arrival& arrival = entered.attempt.arrival;
    json["submissions"].push_back({{"student", entered.student},
                                   {"entry", arrival.origin},
                                   {"attempt", entered.attempt.number},
                                   {"is_new", entered.is_new},
                                   {"handed_in", arrival.time ? Json(to_text(*arrival.time)) : Json(nullptr)},
                                   {"team", arrival.team},
                                   {"files", entered.files},
                                   {"problem", arrival.problem}});
  }
  for (const Remark& remark : registration.remarks)
    json["remarks"].push_back(
        {{"entry", remark.path}, {"text", remark.text}, {"needs_settling", remark.needs_settling}});
  return json_text(json, 2) + "\n";
}

void tell_of_times(const TaskMarks& task) {
  const auto count = [&](auto condition) {
    return static_cast<std::size_t>(std::ranges::count_if(task.marks, condition));
  };
  const std::size_t untimed = count([](const Mark& mark) {
    return mark.attempt > 0 && !mark.arrival.time && !mark.arrival.marked_late && mark.arrival.upload == 0;
  });
  if (untimed > 0 && task.policy.deadline)
    notice(fmt::format("{} without a time: taken as on time; --sheet or --times gives times",
                       count_of(untimed, "submission")));
  if (count([](const Mark& mark) { return mark.review.reason == ReviewReason::late_without_time; }) > 0)
    notice(
        "for submissions that are marked late, give times with --times, or days with 'warpgrade adjust "
        "--late-days'");
}

}  // namespace

std::vector<Flag> download_flags(DownloadOptions& options) {
  return {
      {"--sheet", &options.sheet, "The platform's grade sheet or a roster, for identities, teams and times",
       "FILE"},
      {"--times", &options.times, "A CSV file of students and when they handed in", "FILE"},
      column_flag(options.columns),
      {"--layout", &options.layout, "The download's layout, if it is not recognised", "NAME", layout_names()},
      {"--pattern", &options.patterns,
       "How the entries are named, as in '{login}_{time}_{file}'; may be repeated", "PATTERN"},
      {"--match", &options.matches, "Says whose an entry is, and is remembered; may be repeated",
       "ENTRY=STUDENT"},
      {"--skip", &options.skipped, "Leaves an entry or a file out; may be repeated", "PATH"}};
}

Intake read_intake(const DownloadOptions& options, const Task& task) {
  Intake intake{.rules = {.task = task.name, .matches = options.matches}, .path = options.path};
  ColumnNames columns = parse_column_names(options.columns);
  if (!options.times.empty())
    intake.rules.times = read_class_sheet(
        options.times, options.sheet.empty()
                           ? columns
                           : ColumnNames(columns.lower_bound(Role::time), columns.upper_bound(Role::time)));
  if (!options.times.empty()) columns.erase(Role::time);
  if (!options.sheet.empty()) intake.rules.sheet = read_class_sheet(options.sheet, columns);
  DownloadRules rules{rules_of(task), task.name, options.layout, options.patterns,
                      known_canvas_ids(options, task, intake.rules)};
  rules.skipped = options.skipped;
  intake.download = read_download(options.path, rules);
  refuse_another_tasks(intake.download, task, options.path);
  if (!intake.download.submissions.empty()) return intake;
  tell_remarks(intake.download.remarks);
  throw InputError(fmt::format("{} holds no submission: {}", options.path.string(),
                               intake.download.layout == "plain"
                                   ? "each student needs a .cu file, a folder or an archive"
                                   : "no entry's name fits"));
}

std::string render_registration(const Intake& intake, const Registration& registration,
                                const DownloadOptions& options, const TaskPolicy& policy) {
  if (options.json) return registration_json(intake, registration);
  Table table({"student", "entry", "attempt", "handed in", "files"});
  std::string problems;
  for (const RegisteredAttempt& entered : registration.attempts) {
    const Arrival& arrival = entered.attempt.arrival;
    table.add({{entered.student + (arrival.team.empty() ? "" : fmt::format(" (team {})", arrival.team))},
               {arrival.origin},
               {fmt::format("{}{}", entered.attempt.number, entered.is_new ? ", new" : "")},
               {arrival.time          ? local_time(*arrival.time, policy)
                : arrival.marked_late ? "late"
                                      : ""},
               {fmt::format("{}", fmt::join(entered.files, ", "))}});
    if (!arrival.problem.empty())
      problems += fmt::format("review {}: {}\n", entered.student, printable_line(arrival.problem));
  }
  for (const std::string& path : intake.download.clutter) problems += fmt::format("clutter {}\n", path);
  return fmt::format("{}\n{}Layout: {}. Nothing has been graded or stored.\n",
                     table.render(output_palette(options)), problems, intake.download.layout);
}

bool tell_of_intake(const Intake& intake, const Registration& registration, const TaskMarks& marks) {
  if (!intake.download.clutter.empty())
    notice(fmt::format("left out {} of editors, builds and operating systems, such as {}",
                       count_of(intake.download.clutter.size(), "file"), intake.download.clutter.front()));
  tell_of_times(marks);
  std::map<StudentId, const Mark*> by_student;
  for (const Mark& mark : marks.marks) by_student[mark.student->number] = &mark;
  bool needs_settling = std::ranges::any_of(registration.remarks, &Remark::needs_settling);
  for (const RegisteredAttempt& entered : registration.attempts) {
    const Mark& mark = *by_student.at(entered.attempt.student);
    needs_settling |= entered.needs_settling && mark.standing == Standing::review;
    if (entered.is_new && entered.attempt.number > 1 && mark.is_set_by_hand)
      notice(fmt::format("{} has a new attempt, but the score that staff have set still holds",
                         entered.student));
  }
  tell_of_later_attempts(registration, by_student);
  tell_remarks(registration.remarks);
  return needs_settling;
}

}  // namespace warpgrade::cli
