#include "compile/toolkit.hpp"

#include <cuda_runtime_api.h>

#include <fmt/format.h>

#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpgrade {
namespace {

// The stand-in runtime shares structures with the student's code, and their layout changes between major
// versions.
constexpr int built_for_major = CUDART_VERSION / 1000;

std::vector<fs::path> nvcc_candidates() {
  std::vector<fs::path> candidates;
  if (const auto on_path = find_on_path("nvcc")) candidates.push_back(fs::canonical(*on_path));
  for (const std::string& root :
       {environment_value("CUDA_HOME"), std::string("/usr/local/cuda"), std::string(WARPGRADE_CUDA_ROOT)}) {
    std::error_code error;
    const fs::path nvcc = fs::canonical(fs::path(root) / "bin/nvcc", error);
    if (!root.empty() && !error) candidates.push_back(nvcc);
  }
  return candidates;
}

fs::path find_host_compiler() {
  const std::string chosen = environment_value("CUDAHOSTCXX");
  if (!chosen.empty()) {
    if (const auto found = find_on_path(chosen)) return *found;
    throw GraderFault(fmt::format("CUDAHOSTCXX names {}, which is not a program", chosen));
  }
  // A compiler cache needs the home folder, which the sandbox hides.
  const auto on_path = find_on_path("g++");
  if (on_path && !contains(fs::canonical(*on_path).filename().string(), "ccache")) return *on_path;
  if (fs::exists("/usr/bin/g++")) return "/usr/bin/g++";
  throw GraderFault("g++ is not installed; nvcc needs it to compile host code");
}

fs::path find_runtime_library(const fs::path& root) {
  for (const char* folder : {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
    fs::path library = root / folder / fmt::format("libcudart.so.{}", built_for_major);
    if (fs::exists(library)) return library;
  }
  return {};
}

std::string ask(const Confinement& confinement, const Toolkit& toolkit, std::vector<std::string> arguments) {
  const std::string program = arguments.front();
  const ProcessResult result = run_sandboxed(confinement, toolkit_command(toolkit, std::move(arguments), {}));
  if (!result.succeeded()) {
    throw GraderFault(
        fmt::format("{} {}: {}", program, describe_ending(result), trim(result.standard_error)));
  }
  return std::string(trim(result.standard_output));
}

// From "... release 13.0, V13.0.88".
std::string version_in(const std::string& banner) {
  const std::size_t mark = banner.find(", V");
  if (mark == std::string::npos) return "unknown";
  return banner.substr(mark + 3, banner.find('\n', mark) - mark - 3);
}

}  // namespace

std::string Toolkit::description() const {
  return fmt::format("CUDA {}, {} {}", version, host_compiler.filename().string(), host_compiler_version);
}

Toolkit find_toolkit(const Confinement& confinement) {
  Toolkit toolkit{.host_compiler = find_host_compiler()};
  std::string others;
  for (const fs::path& nvcc : nvcc_candidates()) {
    toolkit.nvcc = nvcc;
    toolkit.root = nvcc.parent_path().parent_path();
    toolkit.version = version_in(ask(confinement, toolkit, {nvcc, "--version"}));
    if (toolkit.version.starts_with(fmt::format("{}.", built_for_major))) {
      toolkit.host_compiler_version =
          ask(confinement, toolkit, {toolkit.host_compiler, "-dumpfullversion", "-dumpversion"});
      toolkit.runtime_library = find_runtime_library(toolkit.root);
      return toolkit;
    }
    others += fmt::format(" ({} is version {})", nvcc.string(), toolkit.version);
  }
  throw GraderFault(fmt::format(
      "no nvcc of CUDA {0} on PATH, in CUDA_HOME or in /usr/local/cuda{1}; install CUDA Toolkit {0}, "
      "or run './dev build' to build warpgrade for the toolkit that you have",
      built_for_major, others));
}

Command toolkit_command(const Toolkit& toolkit, std::vector<std::string> arguments, const fs::path& scratch) {
  Command command{.arguments = std::move(arguments), .scratch = scratch, .starts_processes = true};
  command.readable = {toolkit.root};
  const fs::path compiler_root = fs::canonical(toolkit.host_compiler).parent_path().parent_path();
  if (compiler_root != "/usr" && compiler_root != toolkit.root) command.readable.push_back(compiler_root);
  command.environment = {fmt::format("PATH={}:{}:/usr/bin:/bin", toolkit.nvcc.parent_path().string(),
                                     toolkit.host_compiler.parent_path().string())};
  command.limits = toolkit.limits;
  return command;
}

}  // namespace warpgrade
