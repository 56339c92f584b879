#include "course/intake/selection.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "course/intake/entries.hpp"

namespace warpgrade {
namespace {

using FilesByName = std::map<std::string, UploadedFile>;

FilesByName keep_one_of_each_name(Upload& upload, const SubmissionRules& rules) {
  FilesByName kept;
  for (UploadedFile& file : std::exchange(upload.files, {})) {
    if (file.problem.empty()) file.problem = problem_with_path(file.name);
    const auto earlier = kept.find(file.name);
    if (file.problem.empty() && earlier != kept.end() && !have_same_text(earlier->second, file)) {
      const UploadedFile& other = earlier->second;
      if (other.upload == file.upload)
        file.problem = fmt::format("{} has the same name and other content", other.origin);
      if (other.upload != file.upload)
        upload.leave_out(other.upload < file.upload ? other : file, "a later upload replaces it");
      if (other.upload > file.upload) continue;
    }
    if (!file.problem.empty()) {
      upload.refuse(file, rules);
      continue;
    }
    const std::string name = file.name;
    kept[name] = std::move(file);
  }
  return kept;
}

// An archive can hold both "a.cu" and "a.cu/b.h", and a folder cannot.
const UploadedFile* file_in_place_of_folder(const std::string& name, const FilesByName& files) {
  for (std::size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1)) {
    if (const auto found = files.find(name.substr(0, slash)); found != files.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

void select_sources(Upload& upload, const SubmissionRules& rules) {
  open_notebooks(upload, rules);
  if (rules.submit.empty()) {
    keep_needed_cells(upload, rules);
  } else {
    keep_submitted_files(upload, rules);
  }
  const FilesByName files = keep_one_of_each_name(upload, rules);
  for (const auto& [name, kept] : files) {
    UploadedFile file = kept;
    if (const UploadedFile* other = file_in_place_of_folder(name, files)) {
      file.problem = fmt::format("its folder has the name of the file {}", other->origin);
      upload.refuse(file, rules);
    } else {
      upload.files.push_back(std::move(file));
    }
  }
}

}  // namespace warpgrade
