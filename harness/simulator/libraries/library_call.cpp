#include "simulator/libraries/library_call.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace warpgrade::sim {
namespace {

Word report_library_error(Runtime& runtime, const LibraryError& error) {
  runtime.report(error.kind,
                 fmt::format("{} fails with {}: {}", runtime.call.name, error.status.name, error.why),
                 error.hint.empty() ? "Check the status that every call of a library returns." : error.hint,
                 Severity::error);
  return error.status.code;
}

}  // namespace

Word serve_library_call(Runtime& runtime, const Request& request, const LibraryTraits& library,
                        decltype(RuntimeCall::serve) serve_call) {
  // Messages name the function as the source does.
  if (runtime.call.name.ends_with("_v2")) runtime.call.name.remove_suffix(3);
  // A submission's symbols do not show a function that it looks up as it runs.
  if (std::ranges::count(runtime.device.job.forbidden, library.name) > 0) {
    runtime.device.log.stop(
        runtime.finding(FindingKind::forbidden,
                        fmt::format("this task does not allow {}, and the submission calls {}", library.name,
                                    runtime.call.name),
                        "Do without it."));
  }
  try {
    return serve_call(runtime, request);
  } catch (const LibraryError& error) {
    return report_library_error(runtime, error);
  } catch (const ApiError& error) {
    // A kernel's fault has been reported where it happened.
    if (runtime.sticky_error != cudaSuccess) return library.after_fault.code;
    return report_library_error(runtime, {library.invalid_argument, error.why, error.hint, error.kind});
  }
}

void wait_for_device(Runtime& runtime) {
  if (runtime.device.fault == DeviceFault::none) runtime.wait_for_all();
}

void require_host_memory(Runtime& runtime, Word address, std::string_view argument, const std::string& hint) {
  const Region* region = runtime.device.memory.find(address);
  if (region == nullptr || region->is_mapped() || region->kind == RegionKind::registered) return;
  Finding finding =
      runtime.finding(FindingKind::host_access,
                      fmt::format("{} uses {} on the host, but it points into {}, which is on the device",
                                  runtime.call.name, argument, region->name),
                      hint);
  finding.buffer = region->name;
  runtime.device.log.stop(std::move(finding));
}

}  // namespace warpgrade::sim
