// out-of-bounds, where a kernel uses the memory of another device without peer access.
#include "simulator/checkers/peer_access.hpp"

#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"

namespace warpgrade::sim {
namespace {

struct PeerWatch {
  bool hears_accesses = false;
};

void check_owning_device(const Access& access) {
  const Region& region = *access.region;
  Device& device = access.warp.device;
  const unsigned own = access.warp.launch.operation.device;
  if (region.kind != RegionKind::device || region.device == own) return;
  const PeerAccess* peers = device.state.find<PeerAccess>();
  if (peers != nullptr && peers->enabled.contains({own, region.device})) return;
  access.warp.require_order();
  if (device.fault == DeviceFault::none) device.fault = DeviceFault::illegal_address;
  device.log.report({FindingKind::out_of_bounds, access.instruction.location}, [&] {
    const unsigned lane = first_lane(access.lanes);
    Finding finding = access.warp.finding(
        FindingKind::out_of_bounds, access.instruction, lane, "",
        "Check which device cudaSetDevice has made current, both at the allocation and at the launch. To "
        "share data, use cudaMemcpyPeer or cudaDeviceEnablePeerAccess.");
    const std::string element =
        name_element(finding, region, access.offsets[lane], access.instruction.type_bytes);
    finding.message = fmt::format("a kernel on device {} {} {}, which is on device {}", own,
                                  access.writes() ? "writes" : "reads", element, region.device);
    device.locations.relate(finding, region.allocated_at, "allocated here");
    device.locations.relate(finding, access.warp.launch.operation.issued_at, "the kernel is launched here");
    return finding;
  });
}

// A run with one device pays nothing for an access.
void watch_peers(const LaunchStart& event) {
  Device& device = event.launch.device;
  if (device.job.devices > 1 && !std::exchange(device.state.get<PeerWatch>().hears_accesses, true))
    device.observers.subscribe(check_owning_device);
}

}  // namespace

void subscribe_peer_access(Observers& observers) {
  observers.subscribe(watch_peers);
}

}  // namespace warpgrade::sim
