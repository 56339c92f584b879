#include "simulator/runtime/shutdown.hpp"

#include <fmt/format.h>

namespace warpgrade::sim {

bool outlives_runtime(std::string_view call) {
  return call.starts_with("cudaGetError") || !(call.starts_with("cuda") || call == "__cudaLaunchKernel");
}

cudaError_t refuse_after_shutdown(Runtime& runtime, const Request& request) {
  const std::string_view name = runtime.call.name;
  if (name.ends_with("LastError")) return cudaErrorCudartUnloading;
  // The cause is told once, and not again as a leak.
  Region* freed = name.starts_with("cudaFree") ? runtime.device.memory.find(request.words[0]) : nullptr;
  if (freed != nullptr) freed->owned_by_program = false;
  // A library's global allocator expects this error, and freeing nothing loses nothing.
  const bool is_harmless = runtime.device.locations.in_library(runtime.call.location) ||
                           (name.starts_with("cudaFree") && request.words[0] == 0);
  runtime.report(
      FindingKind::api_error,
      fmt::format("{} fails with cudaErrorCudartUnloading: the program is exiting, and CUDA has shut down",
                  name),
      "The destructor of a global or static object runs too late for CUDA calls. Make the object local to "
      "main, or release what it holds before main returns.",
      is_harmless ? Severity::warning : Severity::error);
  return cudaErrorCudartUnloading;
}

}  // namespace warpgrade::sim
