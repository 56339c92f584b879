#include "judge/course_build/toolbox.hpp"

#include <re2/re2.h>

#include <fmt/format.h>

#include "judge/compile/compilation.hpp"
#include "system/locations.hpp"
#include "system/text/strings.hpp"
#include "system/untrusted_files.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view toolchain_text =
#include "judge/course_build/toolchain.cmake.in.inc"
    ;

std::string shell_word(const std::string& text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

}  // namespace

Toolbox::Toolbox(const Toolkit& toolkit, const BuildRequest& request, const fs::path& scratch,
                 const Sources& precompiled)
    : toolkit_(toolkit), scratch_(scratch) {
  const fs::path& root = folder_.path();
  settings_ = {.nvcc = toolkit.nvcc,
               .host_compiler = toolkit.host_compiler,
               .include_folder = toolkit.root / "include",
               .library_folder = toolkit.runtime_library.parent_path(),
               .wrappers = root / "bin",
               .project = scratch / "project",
               .precompiled = root / "precompiled",
               .records = scratch / "records",
               .flags = code_generation_flags(request),
               .link_flags = library_path_flags(request.course->files),
               .architecture_flags = architecture_flags(request),
               .architecture = request.architecture,
               .accepts_legacy = request.accepts_legacy};
  write_file(root / "settings.json", encode(settings_));
  write_file(root / "toolchain.cmake", replace_all(std::string(toolchain_text), "{architecture}",
                                                   std::to_string(request.architecture)));
  for (const auto& [name, content] : precompiled) write_file(fs::path(settings_.precompiled) / name, content);
  for (const char* tool : {"nvcc", "g++", "c++", "clang++", "gcc", "cc", "clang"}) {
    write_program(root / "bin" / tool,
                  fmt::format("#!/bin/sh\nexec {} {} {} \"$@\"\n", shell_word(helper_program("build-tool")),
                              shell_word(root / "settings.json"), tool));
  }
  // Builds look for the toolkit's headers and libraries beside the nvcc that they find.
  fs::create_directory_symlink(settings_.include_folder, root / "include");
  for (const char* name : {"lib", "lib64"})
    fs::create_directory_symlink(settings_.library_folder, root / name);
}

Command Toolbox::command_for(const std::string& script) const {
  Command command = toolkit_command(toolkit_, {"/bin/sh", "-c", "cd project || exit\n" + script}, scratch_);
  const std::string root = folder_.path();
  command.readable.emplace_back(root);
  command.ignores_file_modes = true;
  std::string path = fmt::format("PATH={}:{}:/usr/local/bin:/usr/bin:/bin", settings_.wrappers,
                                 toolkit_.host_compiler.parent_path().string());
  // A newer CMake is often installed apart from the system's programs.
  if (const auto cmake = find_on_path("cmake"); cmake && !fs::exists("/usr/bin/cmake")) {
    const fs::path folder = fs::canonical(*cmake).parent_path();
    path += ":" + folder.string();
    if (fs::exists(folder.parent_path() / "share") && folder.parent_path() != "/usr/local")
      command.readable.insert(command.readable.end(), {folder, folder.parent_path() / "share"});
  }
  command.environment = {path, "HOME=" + scratch_.string(), "CUDA_HOME=" + root, "CUDA_PATH=" + root,
                         fmt::format("CMAKE_TOOLCHAIN_FILE={}/toolchain.cmake", root)};
  command.limits.tasks = 256;
  command.limits.output_bytes = 4 << 20;
  return command;
}

std::string with_compilers_from(std::string script, const std::string& wrappers) {
  static const RE2 named_by_path(
      R"((?m)(^|[\s="'])(?:(?:\$[({]\w+[)}]|\$?[\w./])(?:\$[({]\w+[)}]|\$?[\w./+-])*)?/(nvcc|g\+\+|gcc)(?:-[\d.]+)?($|[\s"')]))");
  RE2::GlobalReplace(&script, named_by_path, "\\1" + replace_all(wrappers, "\\", "\\\\") + "/\\2\\3");
  return script;
}

}  // namespace warpgrade
