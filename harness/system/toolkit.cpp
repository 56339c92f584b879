#include "system/toolkit.hpp"

#include <cuda_runtime_api.h>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/process.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// The stand-in runtime shares structures with the student's code, and their layout changes between major
// versions.
constexpr int built_for_major = CUDART_VERSION / 1000;

std::vector<fs::path> nvcc_candidates() {
  std::vector<fs::path> candidates;
  if (const auto on_path = find_on_path("nvcc")) candidates.push_back(*on_path);
  for (const std::string& root :
       {environment_value("CUDA_HOME"), std::string("/usr/local/cuda"), std::string(WARPGRADE_CUDA_ROOT)}) {
    std::error_code error;
    const fs::path nvcc = fs::path(root) / "bin/nvcc";
    if (!root.empty() && fs::exists(nvcc, error)) candidates.push_back(fs::absolute(nvcc));
  }
  return candidates;
}

fs::path profile_of(const fs::path& nvcc) {
  return nvcc.parent_path() / "nvcc.profile";
}

// What is called nvcc may be a script or a compiler cache that starts the real one. That can lie anywhere,
// so it is asked outside the sandbox.
std::optional<fs::path> real_nvcc(const fs::path& named, const fs::path& host_compiler) {
  if (fs::path file = fs::canonical(named); fs::exists(profile_of(file))) return file;
  const ProcessResult dry_run = run_trusted({named, {"-ccbin", host_compiler, "--dryrun", "-E", "none.cu"}});
  constexpr std::string_view mark = "#$ _HERE_=";
  for (const std::string& line : split(dry_run.standard_error, '\n')) {
    if (!line.starts_with(mark)) continue;
    std::error_code error;
    fs::path file = fs::canonical(fs::path(line.substr(mark.size())) / "nvcc", error);
    if (!error) return file;
  }
  return std::nullopt;
}

fs::path find_host_compiler() {
  const std::string chosen = environment_value("CUDAHOSTCXX");
  if (!chosen.empty()) {
    if (contains(chosen, "/") && fs::is_regular_file(chosen)) return fs::absolute(chosen);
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
  // Debian's and Ubuntu's own toolkit keeps its libraries with the system's.
  for (const char* folder : {"lib64", "lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu"}) {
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
  for (const fs::path& named : nvcc_candidates()) {
    const std::optional<fs::path> nvcc = real_nvcc(named, toolkit.host_compiler);
    if (!nvcc) {
      others += fmt::format(" ({} does not start an nvcc)", named.string());
      continue;
    }
    toolkit.nvcc = *nvcc;
    toolkit.root = nvcc->parent_path().parent_path();
    toolkit.version = version_in(ask(confinement, toolkit, {*nvcc, "--version"}));
    if (toolkit.version.starts_with(fmt::format("{}.", built_for_major))) {
      toolkit.host_compiler_version =
          ask(confinement, toolkit, {toolkit.host_compiler, "-dumpfullversion", "-dumpversion"});
      toolkit.runtime_library = find_runtime_library(toolkit.root);
      return toolkit;
    }
    others += fmt::format(" ({} is version {})", nvcc->string(), toolkit.version);
  }
  throw GraderFault(fmt::format(
      "no nvcc of CUDA {0} on PATH, in CUDA_HOME or in /usr/local/cuda{1}; install CUDA Toolkit {0}, "
      "or run './dev build' to build warpgrade for the toolkit that you have",
      built_for_major, others));
}

Command toolkit_command(const Toolkit& toolkit, std::vector<std::string> arguments, const fs::path& scratch) {
  Command command{.arguments = std::move(arguments), .scratch = scratch, .starts_processes = true};
  command.readable = {toolkit.root};
  // Debian's is a link into /etc.
  if (const fs::path profile = profile_of(toolkit.nvcc); fs::is_symlink(profile) && fs::exists(profile))
    command.readable.push_back(fs::canonical(profile));
  const fs::path compiler_root = fs::canonical(toolkit.host_compiler).parent_path().parent_path();
  if (compiler_root != "/usr" && compiler_root != toolkit.root) command.readable.push_back(compiler_root);
  command.environment = {fmt::format("PATH={}:{}:/usr/bin:/bin", toolkit.nvcc.parent_path().string(),
                                     toolkit.host_compiler.parent_path().string())};
  command.limits = toolkit.limits;
  return command;
}

}  // namespace warpgrade
