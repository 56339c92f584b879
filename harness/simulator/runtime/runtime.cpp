#include "simulator/runtime/runtime.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include <fmt/format.h>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/runtime/graphs/capture.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr Word legacy_stream_handle = 1;
constexpr Word per_thread_stream_handle = 2;

cudaError_t error_of(DeviceFault fault) {
  switch (fault) {
    case DeviceFault::illegal_address: return cudaErrorIllegalAddress;
    case DeviceFault::misaligned_address: return cudaErrorMisalignedAddress;
    case DeviceFault::trap: return cudaErrorLaunchFailure;
    case DeviceFault::assertion: return cudaErrorAssert;
    case DeviceFault::invalid_address_space: return cudaErrorInvalidAddressSpace;
    case DeviceFault::none: break;
  }
  return cudaSuccess;
}

// "d_out" from "cudaMalloc((void**)&d_out, bytes)". This only labels messages.
std::string variable_in(const std::string& line) {
  const std::size_t ampersand = line.find('&', line.find("cuda"));
  if (ampersand == std::string::npos) return "";
  const std::string name(
      trim(line.substr(ampersand + 1, line.find_first_of(",)", ampersand) - ampersand - 1)));
  return name.find_first_of(" (&") == std::string::npos ? name : "";
}

}  // namespace

unsigned Runtime::current_device() const {
  const auto found = current_devices.find(call.thread);
  return found == current_devices.end() ? 0 : found->second;
}

StreamRecord& Runtime::stream(StreamHandle handle) {
  const unsigned current = current_device();
  if (handle.value == per_thread_stream_handle || (handle.value == 0 && call.defaults_to_own_stream)) {
    const auto [entry, is_new] = per_thread_streams.try_emplace({call.thread, current});
    if (is_new) entry->second.number = queue.add_stream(true, current);
    return entry->second;
  }
  if (handle.value <= legacy_stream_handle)
    return default_streams.try_emplace(current, StreamRecord{queue.default_stream_of(current)}).first->second;
  const auto found = streams.find(handle.value);
  if (found == streams.end())
    throw ApiError{cudaErrorInvalidResourceHandle, "the stream was never created",
                   "Call cudaStreamCreate first."};
  if (found->second.destroyed) {
    throw ApiError{cudaErrorInvalidResourceHandle,
                   "the stream was destroyed at " + device.locations.text(found->second.destroyed_at),
                   "Destroy each stream once, after its last use."};
  }
  return found->second;
}

Operation Runtime::operation_in(StreamHandle handle) {
  const unsigned number = stream(handle).number;
  Operation operation{.name = call.name, .stream = number, .issued_at = call.location};
  operation.device = queue.device_of(number);
  if (device.job.devices > 1) {
    operation.runs_in = device.memory.keep(
        fmt::format("{} of device {}", stream_text(queue.is_default(number) ? default_stream : number),
                    operation.device));
  }
  return operation;
}

VectorClock Runtime::submit(const Operation& operation, Work work) {
  if (!is_recorded(*this, operation)) return queue.issue(operation, std::move(work));
  record_work(*this, operation, std::move(work), cudaGraphNodeTypeKernel, {});
  return {};
}

void Runtime::deliver_printed() {
  host.print(STDOUT_FILENO, std::exchange(device.printed, {}));
  host.print(STDERR_FILENO, std::exchange(device.printed_errors, {}));
}

void Runtime::wait_for(const VectorClock& clock) {
  queue.join_host(clock);
  deliver_printed();
  sticky_error = error_of(device.fault);
  if (sticky_error != cudaSuccess) throw ApiError{sticky_error, "a kernel has failed"};
}

Region& Runtime::allocate(RegionKind kind, std::size_t size) {
  std::string name = variable_in(device.locations.source_line(call.location));
  if (name.empty()) name = "the memory allocated at " + device.locations.text(call.location);
  kind = fixed_kind(device.job, kind, name);
  Region* region = device.memory.allocate(kind, size, std::move(name));
  if (region == nullptr) {
    // A real GPU would have had room, so the student is not to blame.
    constexpr std::size_t smallest_real_device = 4ULL << 30;
    if (size <= smallest_real_device && device.memory.used() < smallest_real_device - size) {
      stop_unsupported(fmt::format("more than {} MB of device and pinned memory in one run",
                                   device.memory.capacity() >> 20));
    }
    throw ApiError{cudaErrorMemoryAllocation, fmt::format("there is no room for {} bytes", size),
                   "Check the size: a negative or overflowed int becomes a huge size_t."};
  }
  region->allocated_at = call.location;
  region->owned_by_program = true;
  region->device = current_device();
  if (region->is_mapped()) host.protect(region->base, region->size, PROT_READ | PROT_WRITE);
  return *region;
}

void Runtime::release(Region& region) {
  if (region.is_mapped()) host.protect(region.base, region.size, PROT_NONE);
  if (region.kind == RegionKind::registered) --registered_ranges;
  region.freed_at = call.location;
  device.memory.release(region);
}

Finding Runtime::finding(FindingKind kind, std::string message, std::string hint) const {
  Finding finding{kind, std::move(message), std::move(hint)};
  device.locations.place(finding, call.location);
  return finding;
}

void Runtime::report(FindingKind kind, const std::string& message, const std::string& hint,
                     Severity severity) {
  device.log.report({kind, call.location, unknown_location, static_cast<std::uint16_t>(severity)}, [&] {
    Finding made = finding(kind, message, hint);
    made.severity = severity;
    return made;
  });
}

void Runtime::stop_unsupported(const std::string& what) {
  device.log.stop(finding(FindingKind::unsupported, "the simulator does not support " + what, ""));
}

}  // namespace warpgrade::sim
