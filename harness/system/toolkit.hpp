// The CUDA toolkit and the host compiler that submissions are built with.
#pragma once

#include <string>

#include "system/sandbox/sandbox.hpp"

namespace warpgrade {

struct Toolkit {
  fs::path nvcc;  // the program itself, not a link or a script that leads to it
  fs::path root;
  std::string version;  // "13.0.88"
  fs::path host_compiler;
  std::string host_compiler_version;
  fs::path runtime_library;  // NVIDIA's libcudart; empty if the toolkit has none

  SandboxLimits limits{.wall_seconds = 600,
                       .idle_seconds = 5,
                       .cpu_seconds = 90,
                       .memory_bytes = 3ULL << 30,
                       .disk_bytes = 512 << 20};

  // As results record it: "CUDA 13.0.88, g++ 12.2.0".
  std::string description() const;
  // "13.0".
  std::string release() const { return version.substr(0, version.rfind('.')); }
};

// Takes the first nvcc of the major version that warpgrade was built for from PATH, CUDA_HOME,
// /usr/local/cuda and the toolkit used for that build. Throws GraderFault, saying what to install, if there
// is none.
Toolkit find_toolkit(const Confinement& confinement);

// A command that runs one of the toolkit's programs in `scratch`.
Command toolkit_command(const Toolkit& toolkit, std::vector<std::string> arguments, const fs::path& scratch);

}  // namespace warpgrade
