#include "course/intake/named_files.hpp"

#include <fmt/format.h>

#include "course/intake/entries.hpp"
#include "judge/compile/build.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"

namespace warpgrade {
namespace {

fs::path common_folder(const std::map<fs::path, std::string>& files) {
  fs::path folder = files.begin()->first.parent_path();
  for (const auto& file : files) {
    while (!is_within(file.first, folder)) folder = folder.parent_path();
  }
  return folder;
}

class Gatherer {
 public:
  Gatherer(IncludeReach reach, const std::vector<fs::path>& include_folders)
      : reach_(reach), include_folders_(include_folders) {}

  void add(const fs::path& given) {
    const fs::path path =
        (fs::weakly_canonical(fs::absolute(given).parent_path()) / given.filename()).lexically_normal();
    if (fs::is_directory(path) || (archive_stem(given.string()) && fs::exists(path))) {
      for (Entry& entry : read_entries(given)) {
        if (!is_source_name(entry.path) || entry.is_folder || entry.is_clutter) continue;
        if (!entry.problem.empty())
          throw InputError(fmt::format("cannot use {}: {}", (given / entry.path).string(), entry.problem));
        files_[path / entry.path] = std::move(entry.content);
      }
      return;
    }
    if (!is_source_name(given.string())) {
      throw InputError(
          fmt::format("{} is no folder and no source file, whose name ends in .cu{}", given.string(),
                      reach_ == IncludeReach::anywhere ? "; a program's own arguments follow --" : ""));
    }
    files_[path] = read_source(given);
  }

  NamedFiles finish() {
    if (files_.empty()) throw InputError("there is no source file in what was named");
    own_folder_ = common_folder(files_);
    for (const auto& [path, content] : std::map(files_)) follow_includes(path, content);
    const fs::path root = common_folder(files_);
    for (auto& [path, content] : files_)
      result_.sources[safe_source_name(path.lexically_relative(root).string())] = std::move(content);
    return std::move(result_);
  }

 private:
  bool may_take(const fs::path& path) const {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return false;
    if (reach_ == IncludeReach::anywhere) return is_source_name(path.string());
    return is_header_file(path.string()) && is_within(fs::canonical(path), own_folder_) &&
           !fs::is_symlink(path);
  }

  void follow_includes(const fs::path& from, const std::string& content) {
    for (const Include& include : includes_of(decode_text_file(content))) {
      if (fs::path(include.name).is_absolute()) continue;
      const fs::path beside = (from.parent_path() / include.name).lexically_normal();
      if (files_.contains(beside)) continue;
      if (may_take(beside)) {
        follow_includes(beside, files_[beside] = read_source(beside));
      } else {
        search_include_folders(include.name);
      }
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

  IncludeReach reach_;
  const std::vector<fs::path>& include_folders_;
  std::map<fs::path, std::string> files_;
  fs::path own_folder_;
  NamedFiles result_;
};

}  // namespace

NamedFiles read_named_files(const std::vector<fs::path>& paths, IncludeReach reach,
                            const std::vector<fs::path>& include_folders) {
  for (const fs::path& folder : include_folders) {
    if (!fs::is_directory(folder))
      throw InputError(fmt::format("there is no include folder {}", folder.string()));
  }
  Gatherer gatherer(reach, include_folders);
  for (const fs::path& path : paths) gatherer.add(path);
  return gatherer.finish();
}

}  // namespace warpgrade
