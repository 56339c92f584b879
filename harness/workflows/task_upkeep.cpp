#include "workflows/task_upkeep.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/marks/outdated.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "task/secret_seed.hpp"

namespace warpgrade {
namespace {

std::vector<MarkChange> record_moves(Gradebook& gradebook, const PolicyFile& policy,
                                     const MarkSnapshot& before, const std::string& task,
                                     const DescribeChange& describe) {
  std::vector<MarkChange> changes = changes_since(before, CourseMarks(gradebook, policy), task);
  for (const MarkChange& change : changes)
    gradebook.add_move(change.after.result.task, change.student, describe(change));
  return changes;
}

}  // namespace

std::vector<std::string> tasks_without_folder(const CourseMarks& course) {
  std::vector<std::string> names;
  const fs::path assignments = course.folder() / "assignments";
  if (course.folder().empty() || !fs::is_directory(assignments)) return names;
  for (const TaskRecord& task : course.tasks()) {
    if (!fs::exists(assignments / task.name)) names.push_back(task.name);
  }
  return names;
}

std::vector<MarkChange> rename_task(Gradebook& gradebook, const PolicyFile& policy,
                                    const std::string& old_name, const std::string& new_name,
                                    const DescribeChange& describe) {
  if (new_name.empty() || new_name.starts_with('.') || contains(new_name, "/") ||
      printable_line(new_name) != new_name)
    throw InputError(fmt::format("'{}' cannot be the name of a task's folder", printable_line(new_name)));
  if (new_name == old_name) throw InputError(fmt::format("the task is called {} already", new_name));
  std::vector<MarkChange> changes;
  gradebook.change([&] {
    const CourseMarks course(gradebook, policy);
    MarkSnapshot before;
    for (auto& [key, mark] : take_snapshot(course, course.task(old_name).name)) {
      if (key.first != new_name)
        before[{key.first == old_name ? new_name : key.first, key.second}] = std::move(mark);
    }
    if (const auto other = gradebook.task(new_name); other && !other->released_at.empty())
      throw InputError(
          fmt::format("{1} is released, so {0} cannot be joined with it; 'warpgrade retire {0}' takes {0} "
                      "out of the totals",
                      old_name, new_name));
    gradebook.rename_task(old_name, new_name);
    changes = record_moves(gradebook, policy, before, new_name, describe);
  });
  return changes;
}

std::vector<MarkChange> set_retired(Gradebook& gradebook, const PolicyFile& policy, const std::string& task,
                                    bool is_retired, const DescribeChange& describe) {
  std::vector<MarkChange> changes;
  gradebook.change([&] {
    const MarkSnapshot before = take_snapshot(CourseMarks(gradebook, policy), task);
    gradebook.set_retired(task, is_retired);
    changes = record_moves(gradebook, policy, before, task, describe);
  });
  return changes;
}

void refuse_another_seed(Gradebook& gradebook, const fs::path& folder) {
  const std::string seed = read_secret_seed(folder);
  const std::string name = task_name_of(folder);
  // The first schemas kept no digest. All that they tell is that a seed was made.
  const auto had_another = [&](const TaskRecord& task) {
    if (task.seed_digest == seed_digest("")) return false;
    if (seed.empty()) return task.name == name || fs::exists(folder / ".." / task.name);
    return task.name == name && !task.seed_digest.empty() && task.seed_digest != seed_digest(seed);
  };
  if (std::ranges::none_of(gradebook.tasks(), had_another)) return;
  throw InputError(
      fmt::format("{} was graded with another secret seed: {} {}. Put the original back, or add --new-seed "
                  "to give the hidden "
                  "cases new data, which can move marks",
                  gradebook.file().string(), fs::proximate(secret_seed_path(folder)).string(),
                  seed.empty() ? "is missing" : "has changed"));
}

}  // namespace warpgrade
