// Copies between devices, and one device's access to another's memory.
#include <fmt/format.h>

#include "simulator/checkers/peer_access.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/copy.hpp"

namespace warpgrade::sim {
namespace {

void can_access_peer(Runtime& runtime, HostPointer<int> answer, int device, int peer) {
  require_device(runtime, device);
  require_device(runtime, peer);
  runtime.host.put(answer, device != peer ? 1 : 0);
}

void get_peer_attribute(Runtime& runtime, HostPointer<int> value, int attribute, int device, int peer) {
  require_device(runtime, device);
  require_device(runtime, peer);
  if (device == peer) throw ApiError{cudaErrorInvalidDevice, "a device is not its own peer"};
  const bool is_supported =
      attribute == cudaDevP2PAttrAccessSupported || attribute == cudaDevP2PAttrNativeAtomicSupported;
  runtime.host.put(value, is_supported ? 1 : 0);
}

// Programs often enable it twice and ignore the error, which does no harm.
Word enable_peer_access(Runtime& runtime, int peer, unsigned flags) {
  require_device(runtime, peer);
  require(flags == 0, "the flags must be 0");
  if (static_cast<unsigned>(peer) == runtime.current_device()) {
    throw ApiError{cudaErrorPeerAccessUnsupported, fmt::format("device {} is the current one", peer),
                   "Make the device that will use the memory current, and name the one that has it."};
  }
  if (runtime.device.state.get<PeerAccess>().enabled.emplace(runtime.current_device(), peer).second)
    return cudaSuccess;
  return runtime.last_errors[runtime.call.thread] = cudaErrorPeerAccessAlreadyEnabled;
}

void disable_peer_access(Runtime& runtime, int peer) {
  require_device(runtime, peer);
  if (runtime.device.state.get<PeerAccess>().enabled.erase({runtime.current_device(), peer}) == 0)
    throw ApiError{cudaErrorPeerAccessNotEnabled, "the access has not been enabled"};
}

// A GPU may go by the pointer and ignore the number, so the copy goes ahead.
void check_owner(Runtime& runtime, Word address, int device) {
  require_device(runtime, device);
  const Region* region = runtime.device.memory.find(address);
  if (region == nullptr || region->kind != RegionKind::device ||
      region->device == static_cast<unsigned>(device))
    return;
  runtime.report(FindingKind::api_error,
                 fmt::format("{} is told that {} is on device {}, but it is on device {}", runtime.call.name,
                             region->name, device, region->device),
                 "The order is (destination, its device, source, its device, bytes).", Severity::warning);
}

void copy_between_peers(Runtime& runtime, Word to, int to_device, Word from, int from_device,
                        std::size_t size, StreamHandle stream) {
  check_owner(runtime, to, to_device);
  check_owner(runtime, from, from_device);
  issue_copy(runtime, {to, size}, {from, size}, {size}, cudaMemcpyDeviceToDevice,
             runtime.call.name.ends_with("Async") ? std::optional(stream) : std::nullopt);
}

void get_stream_device(Runtime& runtime, StreamHandle stream, HostPointer<unsigned> device) {
  runtime.host.put(device, runtime.queue.device_of(runtime.stream(stream).number));
}

}  // namespace

std::span<const RuntimeCall> peer_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaDeviceCanAccessPeer", serve<can_access_peer>, true},
      {"cudaDeviceGetP2PAttribute", serve<get_peer_attribute>},
      {"cudaDeviceEnablePeerAccess", serve<enable_peer_access>},
      {"cudaDeviceDisablePeerAccess", serve<disable_peer_access>},
      {"cudaMemcpyPeer", serve<copy_between_peers>},
      {"cudaMemcpyPeerAsync", serve<copy_between_peers>},
      {"cudaStreamGetDevice", serve<get_stream_device>},
  });
  return table;
}

}  // namespace warpgrade::sim
