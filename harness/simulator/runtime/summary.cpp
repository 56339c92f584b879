#include "simulator/runtime/summary.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace warpgrade::sim {
namespace {

// Thrust is built on CUB, so all that runs in a kernel launched by Thrust is Thrust's.
Tracer::LibraryUses libraries_used_by(const Kernel& kernel, Runtime& runtime) {
  Tracer::LibraryUses used;
  for (const LocationId launch : kernel.launched_at)
    used.emplace(runtime.device.locations[launch].library, launch);
  if (used.empty() || used.contains(Library::thrust)) return used;
  const Tracer::LibraryUses& run = runtime.tracer.libraries_run_by(kernel.function->syntax->name);
  used.insert(run.begin(), run.end());
  // CUB in turn uses a few of Thrust's helpers.
  if (used.contains(Library::cub)) used.erase(Library::thrust);
  return used;
}

bool touches_line(const Finding& finding, const std::string& file, int line) {
  return (finding.file == file && finding.line == line) ||
         std::ranges::any_of(finding.related,
                             [&](const Place& place) { return place.file == file && place.line == line; });
}

}  // namespace

void report_forbidden_libraries(Runtime& runtime) {
  Device& device = runtime.device;
  const std::map<Library, std::string> names = {{Library::cub, "cub"},
                                                {Library::thrust, "thrust"},
                                                {Library::cooperative_groups, "cooperative_groups"}};
  for (const auto& entry : runtime.kernels) {
    for (const auto& used : libraries_used_by(entry.second, runtime)) {
      const auto name = names.find(used.first);
      if (name == names.end() || std::ranges::count(device.job.forbidden, name->second) == 0) continue;
      if (device.locations[used.second].is_course_only()) continue;
      device.log.report(
          {FindingKind::forbidden, unknown_location, unknown_location,
           static_cast<std::uint16_t>(used.first)},
          [&] {
            Finding finding{
                FindingKind::forbidden,
                fmt::format("this task does not allow {}, whose code runs on the device", name->second),
                "Write the kernel yourself."};
            device.locations.place(finding, used.second);
            finding.kernel = entry.second.name;
            return finding;
          });
    }
  }
}

void drop_consequences(std::vector<Finding>& findings) {
  // A read that races with the write meant for it may find nothing written yet, and a missing barrier is also
  // missing within a warp.
  std::vector<Finding> races;
  std::ranges::copy_if(findings, std::back_inserter(races), [](const Finding& finding) {
    return finding.severity == Severity::error &&
           (finding.kind == FindingKind::shared_race || finding.kind == FindingKind::stream_race);
  });
  std::erase_if(findings, [&](const Finding& finding) {
    return (finding.kind == FindingKind::uninitialized_read || finding.kind == FindingKind::warp_sync) &&
           std::ranges::any_of(races, [&](const Finding& race) {
             return race.buffer == finding.buffer && touches_line(race, finding.file, finding.line);
           });
  });
}

}  // namespace warpgrade::sim
