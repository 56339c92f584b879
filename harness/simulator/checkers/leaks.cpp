// leak: memory that the program has allocated and not freed when it ends.
#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

const char* function_that_frees(RegionKind kind) {
  switch (kind) {
    case RegionKind::pinned: return "cudaFreeHost";
    case RegionKind::array: return "cudaFreeArray";
    case RegionKind::heap: return "free or delete";
    default: return "cudaFree";
  }
}

void report_leaks(const CleanExit& event) {
  Device& device = event.device;
  for (const Region* region : device.memory.live_regions()) {
    if (!region->owned_by_program || region->kind == RegionKind::registered) continue;
    device.log.report({FindingKind::leak, region->allocated_at}, [&] {
      Finding finding{
          FindingKind::leak,
          fmt::format("{} ({}) is never freed", region->name, count_of(region->size, "byte")),
          fmt::format("Release it with {} after its last use.", function_that_frees(region->kind))};
      finding.buffer = region->name;
      device.locations.place(finding, region->allocated_at);
      return finding;
    });
  }
}

}  // namespace

void subscribe_leaks(Observers& observers) {
  observers.subscribe(report_leaks);
}

}  // namespace warpgrade::sim
