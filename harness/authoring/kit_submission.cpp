#include "authoring/kit_submission.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/intake/definitions.hpp"
#include "course/intake/named_files.hpp"
#include "judge/compile/build.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/kit.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

bool lists_file(const std::vector<fs::path>& paths, const fs::path& name) {
  return std::ranges::count(paths, name.filename(), &fs::path::filename) > 0;
}

}  // namespace

Sources work_in_kit(const Task& task) {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::directory_iterator(task.folder)) {
    const std::string name = entry.path().filename();
    // Editors keep their locks and drafts under such names.
    if (is_compiled_file(name) && !name.starts_with('.') && entry.is_regular_file()) paths.push_back(entry);
  }
  Sources sources;
  if (!paths.empty())
    sources = without_kit_files(task, read_named_files(paths, IncludeReach::own_folder).sources);
  if (sources.empty())
    throw InputError(
        fmt::format("there is no .cu file in {}; write one, or name yours", task.folder.string()));
  const std::string entry = entry_name(task);
  const std::vector<std::string> versions = files_defining(sources, entry);
  if (versions.size() > 1) {
    throw InputError(
        fmt::format("{} each define {}; name the one to check and upload, as in: warpgrade check {}",
                    fmt::join(versions, " and "), entry, versions.front()));
  }
  return sources;
}

Sources without_kit_files(const Task& task, Sources sources) {
  const auto is_as_given = [&](const std::vector<fs::path>& given, const auto& file) {
    const fs::path name = file.first;
    return is_compiled_file(file.first) && lists_file(given, name) &&
           task.kit->is_unchanged(name.filename(), file.second);
  };
  const auto names_entry = [&](const auto& file) {
    return is_compiled_file(file.first) && contains(decode_text_file(file.second), entry_name(task));
  };
  std::erase_if(sources, [&](const auto& file) { return is_as_given(task.handout_paths, file); });
  bool has_own_file = false;
  for (const auto& file : sources) {
    if (!names_entry(file) || is_as_given(task.starter_paths, file)) continue;
    if (lists_file(task.starter_paths, file.first)) return sources;
    has_own_file = true;
  }
  std::erase_if(sources, [&](const auto& file) {
    return has_own_file && names_entry(file) && is_as_given(task.starter_paths, file);
  });
  return sources;
}

}  // namespace warpgrade
