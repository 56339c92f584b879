#include "simulator/parallel/monitor.hpp"

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

void Monitor::subscribe(Observers& observers) {
  observers.subscribe<TextureFetch>([](const TextureFetch& fetch) {
    Monitor* monitor = fetch.warp.block.worker.monitor;
    if (monitor != nullptr && monitor->read_unobserved_ != &fetch.region)
      monitor->note_unobserved_read(*fetch.warp.device.memory.nearest(fetch.region.base));
  });
}

void Monitor::note_unobserved_read(Region& region) {
  if (std::exchange(read_unobserved_, &region) != &region) watches_.read_unobserved(region);
}

void Monitor::note_closely(const Access& access, const Watch& watch) {
  if ((access.instruction.role == Role::atomic) != (watch.use == RegionUse::reduced)) throw OrderRequired{};
  if (watch.use == RegionUse::reduced) return atomics.add(access);
  if (watch.use == RegionUse::read || access.width < 1U << watch.cell_shift) watches_.tighten(watch, access);
  uses_.add(access, watch);
}

}  // namespace warpgrade::sim
