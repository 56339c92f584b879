// The project that `warpgrade run --build` builds with its own command.
#pragma once

#include "judge/compile/course_project.hpp"

namespace warpgrade::cli {

struct Project {
  fs::path folder = ".";
  Sources sources;                             // where findings are placed
  std::shared_ptr<const CourseProject> build;  // all other files; null without --build
};

// Reads the current folder, or the one folder that `paths` holds, which is then taken out of it. The first of
// `arguments` is the program, and is taken out too. Nothing in the folder is changed: the build gets a copy.
Project read_project(const std::string& command, std::vector<fs::path>& paths,
                     std::vector<std::string>& arguments);

// Copies all that is not source code into the folder in which the program runs.
void give_data(const Project& project, Command& driver);

}  // namespace warpgrade::cli
