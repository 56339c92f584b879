// The options that nvcc gets.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "judge/compile/compilation.hpp"
#include "judge/compile/course_project.hpp"
#include "judge/compile/units.hpp"
#include "task/headers.hpp"

namespace warpgrade {
namespace {

// A header is found by its whole name, and by any ending of it.
std::set<std::string> folders_of_headers(const Sources& files) {
  std::set<std::string> folders;
  for (const auto& file : files) {
    if (!is_header_file(file.first)) continue;
    for (fs::path folder = file.first; folder.has_parent_path();)
      folders.insert(folder = folder.parent_path());
  }
  return folders;
}

}  // namespace

std::vector<std::string> architecture_flags(const BuildRequest& request) {
  std::vector<std::string> flags;
  for (const unsigned code :
       std::set{request.architecture, std::max(request.architecture, request.card_architecture)}) {
    flags.push_back(fmt::format("-gencode=arch=compute_{},code=sm_{}", request.architecture, code));
  }
  flags.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", request.architecture));
  return flags;
}

std::vector<std::string> code_generation_flags(const BuildRequest& request) {
  std::vector<std::string> flags = architecture_flags(request);
  // The PTX stays readable and carries lines. Host code keeps a frame for every runtime call, to find its
  // line. With DWARF 5, some versions of ld give an error's line to the file that included it.
  flags.insert(
      flags.end(),
      {"--no-compress", "-lineinfo", "-Xptxas=-v", "--expt-relaxed-constexpr", "-w",
       "-Xcompiler=-fPIC,-gdwarf-4,-g1,-ffunction-sections,-fdata-sections,-fno-optimize-sibling-calls",
       "-Xcompiler=-fno-crossjumping,-fno-tree-tail-merge"});
  for (const std::string& define : request.defines) flags.push_back("-D" + define);
  flags.insert(flags.end(), request.flags.begin(), request.flags.end());
  return flags;
}

std::vector<std::string> compiler_flags(const BuildRequest& request) {
  std::vector<std::string> flags = code_generation_flags(request);
  if (std::ranges::none_of(flags, [](const std::string& flag) { return flag.starts_with("--std="); }))
    flags.emplace_back("-std=c++17");
  flags.insert(flags.end(), {"-O2", "-I."});
  for (const std::string& flag : include_flags(request.headers, header_folder)) flags.push_back(flag);
  if (!request.course) return flags;
  // These come last, so that a library's private "time.h" does not hide the system's.
  for (const std::string& folder : folders_of_headers(request.course->files))
    flags.push_back(fmt::format("-Xcompiler=-idirafter,\"{}\"", folder));
  return flags;
}

}  // namespace warpgrade
