#include "simulator/profiler/profiler.hpp"

namespace warpgrade::sim {
namespace {

void start_profile(const LaunchStart& event) {
  event.launch.run_in_order();
}

}  // namespace

void subscribe_profiler(Observers& observers) {
  observers.subscribe(start_profile);
}

LaunchProfile profile_launch(Launch& launch, double scale) {
  const Dim3& grid = launch.operation.grid;
  LaunchProfile profile{.name = std::string(launch.operation.name),
                        .grid = {grid.x, grid.y, grid.z},
                        .threads = launch.threads,
                        .arrays = {{}}};
  std::map<std::pair<std::string, int>, LineWork> lines;
  for (const auto& [routine, counts] : launch.counts) {
    for (const Instruction& instruction : routine->code) {
      const auto count = [&, &of = counts[instruction.number]](Counter counter) {
        return scale * static_cast<double>(of[static_cast<std::size_t>(counter)]);
      };
      const std::vector<Place>& frames = launch.device.locations[instruction.location].frames;
      const Place place = frames.empty() ? Place{} : frames.front();
      LineWork& line = lines[{place.file, place.line}];
      line.issued[0] += count(Counter::instructions);
      line.traffic.resize(1);
      line.traffic[0].sectors += count(Counter::global_load_sectors) + count(Counter::global_store_sectors);
    }
  }
  for (auto& [place, line] : lines) {
    std::tie(line.file, line.line) = place;
    profile.lines.push_back(std::move(line));
  }
  return profile;
}

}  // namespace warpgrade::sim
