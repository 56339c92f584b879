// The device nodes of NVIDIA's driver. `root` is "/" except in tests.
#pragma once

#include <vector>

#include "system/files.hpp"

namespace warpgrade {

// Those that a sandbox needs to use a GPU, a MIG instance or WSL's GPU.
std::vector<fs::path> gpu_device_nodes(const fs::path& root = "/");

// On a headless machine the first CUDA program after a boot makes the nodes, through a set-user-ID helper
// that no sandbox allows. This says whether that has yet to happen.
bool gpu_nodes_await_first_use(const fs::path& root = "/");

}  // namespace warpgrade
