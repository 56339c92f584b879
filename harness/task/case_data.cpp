#include "task/case_data.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "system/text/strings.hpp"
#include "task/course_files.hpp"

namespace warpgrade {
namespace {

using FileNames = std::set<std::string>;

std::vector<fs::path> paths_in_arguments(const ProgramInput& input, const Case& test_case) {
  std::vector<fs::path> paths;
  for (std::string argument : input.arguments) {
    for (const auto& [name, size] : test_case.sizes)
      argument = replace_all(argument, fmt::format("{{{}}}", name), fmt::to_string(size));
    for (const std::string& word : split(replace_all(argument, "=", ","), ',')) {
      fs::path path = fs::path(word).lexically_normal();
      if (!path.has_filename()) path = path.parent_path();
      if (!path.empty() && path.is_relative() && !path.string().starts_with('.')) paths.push_back(path);
    }
  }
  return paths;
}

FileNames data_within(const Sources& files, const fs::path& path) {
  FileNames names;
  for (auto file = files.lower_bound(path); file != files.end() && file->first.starts_with(path.string());
       ++file) {
    if (is_within(file->first, path) && !is_source_file(file->first)) names.insert(file->first);
  }
  return names;
}

// A bare word such as "scan" is seldom meant as the folder of that name.
void take_from_beside_spec(const fs::path& path, const Task& task, ProgramInput& input) {
  const fs::path real = task.folder / path;
  std::error_code error;
  if (input.files.contains(path) || input.data.contains(path) || is_source_file(path.string()) ||
      path == "task.yaml") {
    return;
  }
  if (fs::is_regular_file(real, error)) input.data[path] = read_file(real);
  if (!path.has_parent_path() || !fs::is_directory(real, error)) return;
  for (auto& [name, content] : read_file_tree(real)) input.data.emplace(path / name, std::move(content));
}

// Such as the answer that lies beside a hidden input, and that the driver finds by itself.
FileNames unnamed_neighbours(const std::string& name, const Sources& support, const FileNames& public_names,
                             const FileNames& secret_names) {
  const fs::path folder = fs::path(name).parent_path();
  const bool is_shared = folder.empty() || std::ranges::any_of(support, [&](const auto& file) {
                           return is_within(file.first, folder) &&
                                  (is_source_file(file.first) || public_names.contains(file.first));
                         });
  FileNames neighbours = is_shared ? FileNames{} : data_within(support, folder);
  std::erase_if(neighbours, [&](const std::string& other) { return secret_names.contains(other); });
  return neighbours;
}

}  // namespace

void assign_named_data(ProgramShape& shape, Task& task) {
  // An output that was left in the course's folder may well be the right answer.
  for (const std::string& output : shape.outputs) task.support.erase(output);
  FileNames public_names;
  FileNames secret_names;
  std::map<std::string, FileNames> by_secret_case;
  for (const Case& test_case : task.cases) {
    ProgramInput& input = shape.inputs.at(test_case.name);
    const bool is_secret = test_case.hidden || test_case.timed;
    for (const fs::path& path : paths_in_arguments(input, test_case)) {
      const FileNames names = data_within(task.support, path);
      (is_secret ? secret_names : public_names).insert(names.begin(), names.end());
      if (is_secret) by_secret_case[test_case.name].insert(names.begin(), names.end());
      // A kit's folder is the student's own.
      if (names.empty() && !task.kit && std::ranges::count(shape.outputs, path.string()) == 0)
        take_from_beside_spec(path, task, input);
    }
  }
  FileNames moved;
  for (const auto& [case_name, names] : by_secret_case) {
    for (const std::string& name : names) {
      if (public_names.contains(name)) continue;
      FileNames own = unnamed_neighbours(name, task.support, public_names, secret_names);
      own.insert(name);
      for (const std::string& file : own)
        shape.inputs.at(case_name).data.emplace(file, task.support.at(file));
      moved.merge(own);
    }
  }
  for (const std::string& name : moved) task.support.erase(name);
}

}  // namespace warpgrade
