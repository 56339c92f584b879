#include "course/intake/named_files.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "course/intake/entries.hpp"
#include "course/intake/selection.hpp"
#include "evidence/notebook_cells.hpp"
#include "judge/compile/build.hpp"
#include "judge/compile/course_project.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/notebook.hpp"

namespace warpgrade {
namespace {

using FilesByPath = std::map<fs::path, UploadedFile>;

fs::path common_folder(const FilesByPath& files) {
  fs::path folder = files.begin()->first.parent_path();
  for (const auto& file : files) {
    while (!is_within(file.first, folder)) folder = folder.parent_path();
  }
  return folder;
}

fs::path with_real_folder(const fs::path& given) {
  return (fs::weakly_canonical(fs::absolute(given).parent_path()) / given.filename()).lexically_normal();
}

class Gatherer {
 public:
  Gatherer(SubmissionRules rules, IncludeReach reach, std::vector<fs::path> include_folders)
      : rules_(std::move(rules)), reach_(reach), include_folders_(std::move(include_folders)) {
    rules_.can_skip = false;
  }

  NamedFiles gather(const std::vector<fs::path>& paths,
                    const std::function<Sources(Sources)>& filter = nullptr) {
    for (const fs::path& path : paths) add(path);
    if (files_.empty()) throw InputError("there is no source file in what was named");
    own_folder_ = common_folder(files_);
    for (const auto& [path, file] : FilesByPath(files_)) follow_includes(path, file.content);
    const fs::path root = common_folder(files_);
    Upload upload;
    Sources all;
    std::map<std::string, std::string> names;  // by origin
    for (auto& [path, file] : files_) {
      file.name = safe_source_name(path.lexically_relative(root).string());
      if (file.origin.empty()) file.origin = file.name;
      names[file.origin] = file.name;
      all[file.name] = file.content;
      upload.files.push_back(std::move(file));
    }
    if (filter) all = filter(std::move(all));
    std::erase_if(upload.files, [&](const UploadedFile& file) { return !all.contains(file.name); });
    select_sources(upload, rules_);
    if (!upload.problems.empty()) throw InputError(first_few(upload.problems, "\n"));
    if (upload.files.empty())
      throw InputError(upload.lack.empty() ? "there is no source file in what was named"
                                           : "nothing can be judged: " + upload.lack);
    for (UploadedFile& file : upload.files) {
      result_.sources[file.name] = std::move(file.content);
      while (!names.contains(file.origin)) file.origin.erase(file.origin.rfind('/'));
      result_.taken.insert(names.at(file.origin));
    }
    for (const Remark& remark : with_repeats_counted(upload.remarks))
      result_.notes.push_back(remark.path + ": " + remark.text);
    result_.findings.insert(result_.findings.end(), upload.replaced_files.begin(),
                            upload.replaced_files.end());
    return std::move(result_);
  }

 private:
  bool is_wanted(const std::string& name) const {
    return is_source_or_notebook(name) || is_named_in(rules_.submit, name);
  }

  void note_if_changed(const std::string& name, const std::string& content) {
    if (!is_build_script(name)) return;
    if (const auto note = replaced_file_note(name, content, rules_.course_files))
      result_.findings.push_back(*note);
  }

  void add(const fs::path& given) {
    for (fs::path above = given.parent_path(); above.has_relative_path(); above = above.parent_path()) {
      if (is_notebook_name(above.string()) && fs::is_regular_file(above))
        return add_notebook(above, given.lexically_relative(above));
    }
    const fs::path path = with_real_folder(given);
    if (fs::is_directory(path) || (archive_stem(given.string()) && fs::exists(path))) {
      for (Entry& entry : read_entries(given, rules_.names_to_read())) {
        if (entry.is_folder || entry.is_clutter) continue;
        if (!is_wanted(entry.path)) {
          if (entry.problem.empty()) note_if_changed(entry.path, entry.content);
          continue;
        }
        files_[path / entry.path] = {"", std::move(entry.content), (given / entry.path).lexically_normal(), 0,
                                     entry.problem};
      }
      return;
    }
    if (is_notebook_name(given.string())) return add_notebook(given, "");
    if (!is_wanted(given.string())) {
      if (is_named_in(rules_.names_to_read(), given))
        return note_if_changed(given.filename(), read_source(given));
      throw InputError(fmt::format(
          "{} is no folder, no notebook and no source file, whose name ends in .cu{}", given.string(),
          reach_ == IncludeReach::anywhere ? "; a program's own arguments follow --" : ""));
    }
    files_[path] = {"", read_source(given), given};
  }

  // One that is named must be usable, whatever else is. With `chosen`, that file is taken as if it lay beside
  // it.
  void add_notebook(const fs::path& given, const std::string& chosen) {
    const fs::path path = with_real_folder(given);
    files_[path] = {"", read_source(given), given};
    std::vector<std::string> names;
    try {
      for (CellFile& file :
           files_in_notebook(safe_source_name(path.filename().string()), files_[path].content)) {
        const std::string& name = names.emplace_back(safe_source_name(file.name));
        written_.insert(path.parent_path() / name);
        if (name == chosen) files_[path.parent_path() / name] = {"", std::move(file.content), given / name};
      }
    } catch (const InputError& problem) {
      throw InputError(fmt::format("cannot use {}: {}", given.string(), problem.what()));
    }
    if (!chosen.empty() && std::ranges::count(names, chosen) == 0)
      throw InputError(
          fmt::format("no cell of {} writes {}{}", given.string(), chosen, suggest(chosen, names)));
  }

  bool may_take(const fs::path& path) const {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return false;
    if (reach_ == IncludeReach::anywhere) return is_source_name(path.string());
    return is_header_file(path.string()) && is_within(fs::canonical(path), own_folder_) &&
           !fs::is_symlink(path);
  }

  void follow_includes(const fs::path& from, const std::string& content) {
    if (is_notebook_name(from.string())) return follow_includes_of_cells(from, content);
    for (const Include& include : includes_of(decode_text_file(content))) {
      if (fs::path(include.name).is_absolute()) continue;
      const fs::path beside = (from.parent_path() / include.name).lexically_normal();
      if (files_.contains(beside) || written_.contains(beside)) continue;
      if (may_take(beside)) {
        follow_includes(beside, files_[beside].content = read_source(beside));
      } else {
        search_include_folders(include.name);
      }
    }
  }

  void follow_includes_of_cells(const fs::path& notebook, const std::string& content) {
    if (!files_.at(notebook).problem.empty()) return;
    for (const CellFile& file : files_in_notebook("", content)) {
      if (is_source_name(file.name))
        follow_includes(notebook.parent_path() / safe_source_name(file.name), file.content);
    }
  }

  void search_include_folders(const std::string& included) {
    const std::string name = safe_source_name(included);
    for (const fs::path& folder : include_folders_) {
      if (result_.headers.contains(name) || !fs::is_regular_file(folder / name)) continue;
      for (const Include& include : includes_of(result_.headers[name] = read_source(folder / name))) {
        search_include_folders((fs::path(name).parent_path() / include.name).lexically_normal().string());
        search_include_folders(include.name);
      }
    }
  }

  SubmissionRules rules_;
  IncludeReach reach_;
  std::vector<fs::path> include_folders_;
  FilesByPath files_;
  std::set<fs::path> written_;  // by a named notebook's cells, so that a copy on disk may be stale
  fs::path own_folder_;
  NamedFiles result_;
};

}  // namespace

NamedFiles read_submission(const Task& task, const std::vector<fs::path>& paths,
                           const std::function<Sources(Sources)>& filter) {
  return Gatherer(rules_of(task), IncludeReach::own_folder, {}).gather(paths, filter);
}

NamedFiles read_named_files(const std::vector<fs::path>& paths, IncludeReach reach,
                            const std::vector<fs::path>& include_folders) {
  for (const fs::path& folder : include_folders) {
    if (!fs::is_directory(folder))
      throw InputError(fmt::format("there is no include folder {}", folder.string()));
  }
  return Gatherer({.entry_name = "main"}, reach, include_folders).gather(paths);
}

}  // namespace warpgrade
