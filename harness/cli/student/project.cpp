#include "cli/student/project.hpp"

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade::cli {

Project read_project(const std::string& command, std::vector<fs::path>& paths,
                     std::vector<std::string>& arguments) {
  Project project;
  if (paths.size() == 1 && fs::is_directory(paths.front())) project.folder = std::exchange(paths, {}).front();
  CourseProject build{.build = command, .is_users_own = true};
  if (!arguments.empty()) {
    const fs::path program = fs::path(arguments.front()).lexically_normal();
    if (program.empty() || program.is_absolute() || *program.begin() == ".." ||
        arguments.front().starts_with('-')) {
      throw InputError(
          fmt::format("with --build, the first word after -- is the program that the build makes in "
                      "this folder, as in './app', and not '{}'",
                      arguments.front()));
    }
    build.program = program;
    arguments.erase(arguments.begin());
  }
  for (auto& [name, content] : read_file_tree(project.folder)) {
    const bool is_code = is_source_file(name) || fs::path(name).extension().string().starts_with(".cu_");
    (is_code ? project.sources : build.files)[name] = std::move(content);
  }
  build.set_identity();
  project.build = std::make_shared<const CourseProject>(std::move(build));
  return project;
}

void give_data(const Project& project, Command& driver) {
  if (!project.build) return;
  for (const auto& [name, content] : project.build->files) {
    write_file(driver.scratch / name, content);
    driver.limits.disk_bytes += content.size();
  }
}

}  // namespace warpgrade::cli
