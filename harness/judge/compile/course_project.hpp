// The course's own part of every build: its files and, if it has one, its build command.
#pragma once

#include <memory>

#include "judge/compile/build.hpp"
#include "judge/compile/symbols.hpp"

namespace warpgrade {

struct CourseProject {
  Sources files;
  std::vector<std::string> submit;
  std::string build;    // a shell command; empty if warpgrade compiles and links all sources
  std::string program;  // what `build` makes; empty if it makes only one
  // Trusted, so its build may leave the course's objects for the others. A kit has none.
  Sources reference;
  // Whether the sources are the user's own, whose names need no checking.
  bool is_users_own = false;
  // Of all but the reference. It is made once, as the files may be large.
  std::string identity;

  void set_identity();
};

std::shared_ptr<const CourseProject> project_of(const Task& task);

// Nothing unless the submitted file has the name of one of the course's, and differs from it.
std::optional<Finding> replaced_file_note(const std::string& name, const std::string& content,
                                          const Sources& course_files);

// The course's files always win: takes out each submitted file that has the name of one, in whatever folder.
// Adds a note for each that differs from the course's.
void remove_course_files(BuildRequest& request, std::vector<Finding>& findings);

// Writes the files into a folder. Scripts can be run, and objects and libraries look older than the sources,
// so that make builds them again if it can.
void write_project_files(const Sources& files, const fs::path& folder);

// Notes where the course's sources were when they were compiled, for Build::course_files.
void add_course_paths(const CourseProject& project, const std::string& root, Build& build);

// Notes the imports that none of the submission's own objects has among its undefined symbols.
void set_course_imports(const std::vector<std::string>& used_by_submission, Build& build);

// Lets a module find the course's ready-made shared libraries in the folder that it runs in.
std::vector<std::string> library_path_flags(const Sources& files);

// Whether the file is a library that needs no compiling.
bool is_ready_made(std::string_view name);
// The linker's arguments for those among the files, which lie in `folder`. Adds what they need to `symbols`.
std::vector<std::string> ready_made_libraries(const Sources& files, const fs::path& folder, Symbols& symbols);

}  // namespace warpgrade
