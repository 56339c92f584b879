// For tests that compile against NVIDIA's libraries, which a toolkit may lack.
#pragma once

#include "tests/support/testing.hpp"

#define NEEDS_LIBRARIES() \
  SKIP_UNLESS(toolkit_has_libraries(), "the CUDA toolkit lacks cuBLAS, cuRAND, cuFFT or NVTX")

namespace warpgrade::testing {

inline bool toolkit_has_libraries() {
  const fs::path headers = machine().toolkit.runtime_library.parent_path() / "../include";
  return std::ranges::all_of(std::array{"cublas_v2.h", "curand.h", "cufft.h", "nvtx3/nvToolsExt.h"},
                             [&](const char* header) { return fs::exists(headers / header); });
}

}  // namespace warpgrade::testing
