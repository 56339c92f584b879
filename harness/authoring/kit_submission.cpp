#include "authoring/kit_submission.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/intake/definitions.hpp"
#include "course/intake/entries.hpp"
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

NamedFiles work_in_kit(const Task& task) {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::directory_iterator(task.folder)) {
    const std::string name = entry.path().filename();
    // Editors keep their locks and drafts under such names. The kit's own notebook only sets Colab up.
    const bool is_work = is_program_name(name) || is_named_in(task.submit, name);
    if (is_work && !name.starts_with('.') && name != "colab.ipynb" && entry.is_regular_file())
      paths.push_back(entry);
  }
  for (const std::string& name : task.submit) {
    if (fs::is_regular_file(task.folder / name)) paths.push_back(task.folder / name);
  }
  if (paths.empty())
    throw InputError(
        fmt::format("there is no .cu file in {}; write one, or name yours", task.folder.string()));
  NamedFiles work = work_in_upload(task, paths);
  const std::string entry = entry_name(task);
  const std::vector<std::string> versions = files_defining(work.sources, entry);
  if (versions.size() > 1) {
    throw InputError(
        fmt::format("{} each define {}; name the one to check and upload, as in: warpgrade check {}",
                    fmt::join(versions, " and "), entry, versions.front()));
  }
  return work;
}

NamedFiles work_in_upload(const Task& task, const std::vector<fs::path>& paths) {
  return read_submission(task, paths,
                         [&](Sources files) { return without_kit_files(task, std::move(files)); });
}

Sources without_kit_files(const Task& task, Sources sources) {
  const auto is_as_given = [&](const std::vector<fs::path>& given, const auto& file) {
    const fs::path name = file.first;
    return is_program_name(file.first) && lists_file(given, name) &&
           task.kit->is_unchanged(name.filename(), file.second);
  };
  const auto names_entry = [&](const auto& file) {
    return is_program_name(file.first) && contains(decode_text_file(file.second), entry_name(task));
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
