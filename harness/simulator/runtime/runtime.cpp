#include "simulator/runtime/runtime.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include <fmt/format.h>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/runtime/allocation_names.hpp"
#include "simulator/runtime/graphs/capture.hpp"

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

// What a real GPU would have had room for is not the student's fault.
[[noreturn]] void refuse_allocation(Runtime& runtime, std::size_t size) {
  Device& device = runtime.device;
  constexpr std::size_t smallest_real_device = 4ULL << 30;
  const std::size_t capacity = device.memory.capacity();
  const std::size_t used = device.memory.used();
  const std::string& advice = device.job.memory_advice;
  const auto stop = [&](const std::string& what, const std::string& hint) {
    device.log.stop(
        runtime.finding(FindingKind::unsupported, "the simulator does not support " + what, hint));
  };
  if (size <= capacity - used)
    stop("an allocation of 4 GB or more", "Use a smaller size, or several arrays.");
  if (size <= smallest_real_device && used < smallest_real_device - size)
    stop(fmt::format("more than {} MB of device and pinned memory in one run", capacity >> 20), advice);
  constexpr std::size_t largest_real_device = 1ULL << 40;
  if (size > largest_real_device || advice.empty()) {
    throw ApiError{cudaErrorMemoryAllocation, fmt::format("there is no room for {} bytes", size),
                   "Check the size: a negative or overflowed int becomes a huge size_t."};
  }
  throw ApiError{cudaErrorMemoryAllocation,
                 fmt::format("there is no room for {} bytes, with {} of the device's {} MB in use", size,
                             used >> 20, capacity >> 20),
                 "Check the size, and that memory is freed. " + advice};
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
  const std::size_t made = device.state.get<AllocationCalls>().made[call.location];
  std::string name =
      made == 0 ? "" : variable_allocated_in(device.locations.source_line(call.location), made - 1);
  if (name.empty()) name = "the memory allocated at " + device.locations.text(call.location);
  kind = fixed_kind(device.job, kind, name);
  Region* region = device.memory.allocate(kind, size, std::move(name));
  if (region == nullptr) refuse_allocation(*this, size);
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
