#include "cli/class/opening.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/context.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "workflows/release.hpp"
#include "workflows/task_upkeep.hpp"

namespace warpgrade::cli {
namespace {

fs::path folder_if_any(const std::string& task) {
  return !task.empty() && fs::exists(fs::path(task) / "task.yaml") ? fs::path(task) : fs::path();
}

}  // namespace

PolicyFile policy_file(const fs::path& task_folder) {
  const fs::path course = course_folder(task_folder);
  const bool has_tasks = fs::is_directory(course / "assignments");
  PolicyFile file = read_policy_file(has_tasks || fs::exists(course / "course.yaml") ? course : fs::path());
  if (!has_tasks) return file;
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(course / "assignments"))
    names.push_back(entry.path().filename().string());
  if (!task_folder.empty() && std::ranges::count(names, task_name_of(task_folder)) == 0)
    names.push_back(task_name_of(task_folder));
  std::ranges::sort(names);
  for (const auto& task : file.policy.tasks) {
    if (std::ranges::count(names, task.first) == 0)
      notice(fmt::format("course.yaml has rules for '{}', which is no task of the course{}", task.first,
                         suggest(task.first, names)));
  }
  return file;
}

OpenCourse::OpenCourse(const Options& options)
    : task_folder(folder_if_any(options.task)),
      gradebook(gradebook_path(options, task_folder), Gradebook::IfMissing::fail),
      policy(policy_file(task_folder)),
      marks(gradebook, policy),
      task(options.task.empty()
               ? ""
               : marks.task(task_folder.empty() ? options.task : task_name_of(task_folder)).name) {}

void tell_of_outdated(const OpenCourse& course, Scrutiny scrutiny) {
  for (const OutdatedMarks& outdated :
       outdated_marks(course.marks, course.task, course.task_folder, scrutiny)) {
    if (!outdated.students.empty()) {
      notice(outdated_message(outdated));
    } else if (outdated.has_other_judge) {
      notice(fmt::format(
          "another version of warpgrade made marks of {0}; 'warpgrade regrade {0}' shows what this "
          "one would give",
          outdated.task));
    }
  }
  if (!course.task.empty()) return;
  for (const std::string& task : tasks_without_folder(course.marks)) {
    notice(
        fmt::format("{0} counts in the totals, but assignments/ has no such task; if it has a new name, run "
                    "'warpgrade rename {0} NAME', and if it should not count, 'warpgrade retire {0}'",
                    task));
  }
  for (const TaskRecord& task : course.marks.tasks()) {
    if (course.policy.policy.has_percent_weights && !course.policy.policy.weights.contains(task.name))
      notice(fmt::format(
          "course.yaml gives weights as percentages, but none for {}, which therefore weighs 1%", task.name));
  }
}

std::string acting_person(const std::string& given) {
  if (!trim(given).empty()) return printable_line(given);
  const passwd* account = getpwuid(getuid());
  return account != nullptr ? printable_line(account->pw_name) : fmt::format("user {}", getuid());
}

std::vector<Flag> flags_of(std::initializer_list<std::vector<Flag>> groups) {
  std::vector<Flag> flags;
  for (const std::vector<Flag>& group : groups) flags.insert(flags.end(), group.begin(), group.end());
  return flags;
}

Flag who_flag(std::string& who) {
  return {"--who", &who, "Who decides this (default: your account's name)", "NAME"};
}

Flag column_flag(std::vector<std::string>& columns) {
  return {"--column", &columns,
          "Names a sheet's column that is not recognised, as in id=Matricola; may be repeated",
          "ROLE=HEADING"};
}

}  // namespace warpgrade::cli
