#include "simulator/runtime/summary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

KernelProfile profile_of(const Kernel& kernel, const Locations& locations) {
  const KernelTally& tally = kernel.tally;
  KernelProfile profile{tally.name,
                        kernel.function->syntax->name,
                        {tally.grid.x, tally.grid.y, tally.grid.z},
                        {tally.block.x, tally.block.y, tally.block.z},
                        tally.counters};
  std::map<std::pair<std::string, int>, Counters> lines;
  for (std::size_t id = 0; id < tally.lines.size(); ++id) {
    Counters counters;
    for (std::size_t index = 0; index < tally.lines[id].size(); ++index)
      counters[all_counters[index]] = static_cast<double>(tally.lines[id][index]);
    if (counters[Counter::instructions] == 0) continue;
    profile.counters.merge(counters);
    const std::vector<Place>& frames = locations[static_cast<LocationId>(id)].frames;
    if (!frames.empty()) lines[{frames.front().file, frames.front().line}].merge(counters);
  }
  for (const auto& [place, counters] : lines) profile.lines.push_back({place.first, place.second, counters});
  return profile;
}

// Thrust is built on CUB, so all that runs in a kernel launched by Thrust is Thrust's.
std::map<Library, LocationId> libraries_used_by(const Kernel& kernel, const Locations& locations) {
  std::map<Library, LocationId> used;
  for (const LocationId launch : kernel.launched_at) used.emplace(locations[launch].library, launch);
  if (used.contains(Library::thrust)) return used;
  for (std::size_t id = 0; id < kernel.tally.lines.size(); ++id) {
    const bool ran = kernel.tally.lines[id][static_cast<std::size_t>(Counter::instructions)] > 0;
    if (ran) used.emplace(locations[static_cast<LocationId>(id)].library, static_cast<LocationId>(id));
  }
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

Profile make_profile(Runtime& runtime) {
  Profile profile{.totals = runtime.counters};
  for (const auto& entry : runtime.kernels) {
    if (entry.second.tally.counters[Counter::launches] == 0) continue;
    profile.kernels.push_back(profile_of(entry.second, runtime.device.locations));
    profile.totals.merge(profile.kernels.back().counters);
  }
  std::ranges::sort(profile.kernels, {}, &KernelProfile::symbol);
  runtime.queue.timeline().add_to(profile, runtime.device.locations);
  return profile;
}

void restart_profile(Runtime& runtime) {
  runtime.counters = {};
  runtime.queue.timeline().restart_profile();
  for (auto& entry : runtime.kernels) {
    KernelTally& tally = entry.second.tally;
    tally.grid = {0, 0, 0};
    tally.counters = {};
    std::ranges::fill(tally.lines, LineCounts{});
  }
}

void report_leaks(Runtime& runtime) {
  Device& device = runtime.device;
  for (const Region* region : device.memory.live_regions()) {
    if (!region->owned_by_program || region->kind == RegionKind::registered) continue;
    device.log.report({FindingKind::leak, region->allocated_at}, [&] {
      const std::map<RegionKind, const char*> remedies = {{RegionKind::pinned, "cudaFreeHost"},
                                                          {RegionKind::array, "cudaFreeArray"},
                                                          {RegionKind::heap, "free or delete"}};
      Finding finding{FindingKind::leak,
                      fmt::format("{} ({}) is never freed", region->name, count_of(region->size, "byte")),
                      fmt::format("Release it with {} after its last use.",
                                  remedies.contains(region->kind) ? remedies.at(region->kind) : "cudaFree")};
      finding.buffer = region->name;
      device.locations.place(finding, region->allocated_at);
      return finding;
    });
  }
}

void report_forbidden_libraries(Runtime& runtime) {
  Device& device = runtime.device;
  const std::map<Library, std::string> names = {{Library::cub, "cub"},
                                                {Library::thrust, "thrust"},
                                                {Library::cooperative_groups, "cooperative_groups"}};
  for (const auto& entry : runtime.kernels) {
    for (const auto& used : libraries_used_by(entry.second, device.locations)) {
      const auto name = names.find(used.first);
      if (name == names.end() || std::ranges::count(device.job.forbidden, name->second) == 0) continue;
      device.log.report(
          {FindingKind::forbidden, unknown_location, unknown_location,
           static_cast<std::uint16_t>(used.first)},
          [&] {
            Finding finding{
                FindingKind::forbidden,
                fmt::format("this task does not allow {}, whose code runs on the device", name->second),
                "Write the kernel yourself."};
            device.locations.place(finding, used.second);
            finding.kernel = entry.second.tally.name;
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
