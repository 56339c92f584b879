#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/kit.hpp"
#include "task/load.hpp"

namespace warpgrade {
namespace {

bool holds_spec(const fs::path& folder) {
  std::error_code error;
  return fs::exists(folder / "task.yaml", error);
}

}  // namespace

std::optional<fs::path> find_course(const fs::path& start) {
  std::error_code error;
  for (fs::path folder = fs::weakly_canonical(fs::absolute(start), error); !folder.empty();
       folder = folder.parent_path()) {
    if (fs::is_directory(folder / "assignments", error)) return folder;
    if (folder == folder.root_path()) break;
  }
  return std::nullopt;
}

std::vector<std::string> task_names(const fs::path& course) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(course / "assignments")) {
    if (holds_spec(entry.path())) names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

fs::path find_task_folder(const std::string& name_or_path) {
  fs::path given = name_or_path;
  if (const auto kit = find_kit("."); kit && kit_task_name(*kit) == name_or_path) return fs::proximate(*kit);
  const auto course = find_course(".");
  if (course && holds_spec(*course / "assignments" / given))
    return fs::proximate(*course / "assignments" / given);
  if (holds_spec(given)) return given;
  if (given.filename() == "task.yaml" && fs::exists(given))
    return given.has_parent_path() ? given.parent_path() : ".";
  if (contains(name_or_path, "/")) throw InputError(fmt::format("there is no task.yaml in {}", name_or_path));
  if (!course) {
    throw InputError(
        fmt::format("cannot find task '{}': no folder at or above this one holds assignments/; "
                    "go to the course, or give the path of the task's folder. 'warpgrade init FOLDER "
                    "--bundled' makes a course of the bundled tasks",
                    name_or_path));
  }
  throw InputError(fmt::format("there is no task '{}' in {}{}", name_or_path,
                               (*course / "assignments").string(),
                               suggest(name_or_path, task_names(*course))));
}

std::string task_name_of(const fs::path& folder) {
  return is_kit(folder) ? kit_task_name(folder) : fs::canonical(folder).filename().string();
}

}  // namespace warpgrade
