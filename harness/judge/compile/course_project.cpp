#include "judge/compile/course_project.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "system/text/digest.hpp"
#include "system/text/strings.hpp"
#include "system/untrusted_files.hpp"
#include "task/kit.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

// The course's file of that name, or else one that has the same last part.
const Sources::value_type* counterpart_of(const fs::path& name, const Sources& files) {
  if (const auto same = files.find(name); same != files.end()) return &*same;
  const auto similar = std::ranges::find_if(
      files, [&](const auto& file) { return fs::path(file.first).filename() == name.filename(); });
  return similar == files.end() ? nullptr : &*similar;
}

bool is_shared_library(std::string_view name) {
  return name.ends_with(".so") || contains(name, ".so.");
}

}  // namespace

void CourseProject::set_identity() {
  Digest digest("course project 1");
  for (const auto& [name, content] : files) digest.add("file", name).add("content", content);
  identity = digest.add("build", build).add("program", program).hex();
}

std::shared_ptr<const CourseProject> project_of(const Task& task) {
  CourseProject project{task.support, task.submit};
  if (const auto* program = std::get_if<ProgramShape>(&task.shape->form)) {
    project.build = program->build;
    project.program = program->command;
  }
  project.reference = task.reference;
  project.set_identity();
  return std::make_shared<const CourseProject>(std::move(project));
}

std::optional<Finding> replaced_file_note(const std::string& name, const std::string& content,
                                          const Sources& course_files) {
  const Sources::value_type* own = counterpart_of(name, course_files);
  if (own == nullptr || text_digest(own->second) == text_digest(content)) return std::nullopt;
  return Finding{FindingKind::replaced_file,
                 fmt::format("the course's own {} is used, and the submitted one is not", own->first),
                 "Changes to the course's files do not count. Keep your code in your own files.", name};
}

void remove_course_files(BuildRequest& request, std::vector<Finding>& findings) {
  if (!request.course) return;
  std::erase_if(request.sources, [&](const auto& source) {
    const auto& [name, content] = source;
    if (std::ranges::count(request.course->submit, name) > 0) return false;
    const Sources::value_type* own = counterpart_of(name, request.course->files);
    if (own == nullptr) own = counterpart_of(name, request.headers);
    if (own == nullptr) return false;
    if (const auto note = replaced_file_note(name, content, {*own})) findings.push_back(*note);
    return true;
  });
}

void write_project_files(const Sources& files, const fs::path& folder) {
  for (const auto& [name, content] : files) {
    const fs::path path = folder / name;
    (content.starts_with("#!") ? write_program : write_file)(path, content);
    if (content.starts_with("\177ELF") || content.starts_with("!<arch>"))
      fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
  }
}

void add_course_paths(const CourseProject& project, const std::string& root, Build& build) {
  for (const auto& file : project.files) {
    if (is_source_file(file.first)) build.course_files[root + file.first] = file.first;
  }
}

void set_course_imports(const std::vector<std::string>& used_by_submission, Build& build) {
  const std::set<std::string> used(used_by_submission.begin(), used_by_submission.end());
  std::ranges::copy_if(build.imports, std::back_inserter(build.course_imports),
                       [&](const std::string& symbol) { return !used.contains(symbol); });
}

bool is_ready_made(std::string_view name) {
  return is_shared_library(name) || name.ends_with(".a");
}

std::vector<std::string> ready_made_libraries(const Sources& files, const fs::path& folder,
                                              Symbols& symbols) {
  std::vector<std::string> arguments = library_path_flags(files);
  for (const auto& file : files) {
    if (!is_ready_made(file.first)) continue;
    arguments.push_back("./" + file.first);
    Symbols own;
    add_symbols(folder / file.first, own);
    symbols.undefined.insert(symbols.undefined.end(), own.undefined.begin(), own.undefined.end());
  }
  return arguments;
}

std::vector<std::string> library_path_flags(const Sources& files) {
  std::set<std::string> flags;
  for (const auto& file : files) {
    if (is_shared_library(file.first))
      flags.insert("-Wl,-rpath,./" + fs::path(file.first).parent_path().string());
  }
  return {flags.begin(), flags.end()};
}

}  // namespace warpgrade
