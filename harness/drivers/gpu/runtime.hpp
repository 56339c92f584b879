// NVIDIA's runtime, as the GPU driver calls it. A failed call throws its cudaError_t.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <string>

#include "system/errors.hpp"

namespace warpgrade::gpu {

inline void* runtime_function(const char* name) {
  void* function = dlsym(RTLD_DEFAULT, name);
  if (function == nullptr) throw GraderFault(std::string("NVIDIA's runtime lacks ") + name);
  return function;
}

// The runtime is loaded by its path, so that this program does not depend on where the toolkit lies.
#define WARPGRADE_TEXT_OF(name) #name
#define CUDA(name) reinterpret_cast<decltype(&(name))>(runtime_function(WARPGRADE_TEXT_OF(name)))

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw status;
}

}  // namespace warpgrade::gpu
