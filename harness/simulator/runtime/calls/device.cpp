// The device as a whole, and errors.
#include <cuda_runtime_api.h>

#include <fmt/format.h>

#include "simulator/checkers/peer_access.hpp"
#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {
namespace {

void get_device_count(Runtime& runtime, HostPointer<int> count) {
  runtime.host.put(count, static_cast<int>(runtime.device.job.devices));
}
void get_device(Runtime& runtime, HostPointer<int> device) {
  runtime.host.put(device, static_cast<int>(runtime.current_device()));
}
void set_device(Runtime& runtime, int device) {
  require_device(runtime, device);
  runtime.current_devices[runtime.call.thread] = device;
}
void get_version(Runtime& runtime, HostPointer<int> version) {
  runtime.host.put(version, CUDART_VERSION);
}
void synchronise_device(Runtime& runtime) {
  runtime.wait_for(runtime.queue.after_device(runtime.current_device()).clock);
}

void choose_device(Runtime& runtime, HostPointer<int> device, Word wanted) {
  Host::not_null(wanted);
  runtime.host.put(device, 0);
}

void set_device_flags(Runtime& runtime, unsigned flags) {
  const unsigned schedule = flags & cudaDeviceScheduleMask;
  require((flags & ~cudaDeviceMask) == 0 && (schedule & (schedule - 1)) == 0, "the flags are not valid");
  runtime.device_flags = flags;
}

void get_device_flags(Runtime& runtime, HostPointer<unsigned> flags) {
  runtime.host.put(flags, runtime.device_flags | cudaDeviceMapHost);
}

void get_cache_config(Runtime& runtime, HostPointer<cudaFuncCache> config) {
  runtime.host.put(config, runtime.cache_preference);
}

void set_cache_config(Runtime& runtime, unsigned config) {
  require(config <= cudaFuncCachePreferEqual, "there is no such preference");
  runtime.cache_preference = static_cast<cudaFuncCache>(config);
}

void reset_device(Runtime& runtime) {
  const unsigned current = runtime.current_device();
  runtime.queue.join_host(runtime.queue.after_everything().clock);
  runtime.deliver_printed();
  runtime.guards.update();
  for (Region* region : runtime.device.memory.live_regions()) {
    if ((region->owned_by_program || region->is_argument) && region->device == current)
      runtime.release(*region);
  }
  for (auto& [handle, stream] : runtime.streams) {
    if (runtime.queue.device_of(stream.number) == current)
      stream = {stream.number, 0, 0, runtime.call.location, true};
  }
  for (auto& [handle, event] : runtime.events) {
    if (event.device == current) event = {.destroyed_at = runtime.call.location, .destroyed = true};
  }
  std::erase_if(runtime.device.state.get<PeerAccess>().enabled,
                [&](const auto& pair) { return pair.first == current || pair.second == current; });
  runtime.device.program.reset_variables(current, runtime.device.job.devices);
  runtime.device.heap_used = 0;
}

std::size_t default_limit(int limit) {
  constexpr std::array<std::size_t, 7> defaults = {
      model::default_stack_limit, 1 << 20, model::default_heap_bytes, 2, 2048, 64, 0};
  require(limit >= 0 && static_cast<std::size_t>(limit) < defaults.size(), "there is no such limit");
  return defaults[limit];
}

void get_limit(Runtime& runtime, HostPointer<std::size_t> value, int limit) {
  runtime.host.put(value, device_limit(runtime, limit));
}

void set_limit(Runtime& runtime, int limit, std::size_t value) {
  default_limit(limit);
  runtime.limits[static_cast<cudaLimit>(limit)] = value;
  if (limit == cudaLimitMallocHeapSize) runtime.device.heap_limit = value;
  if (limit == cudaLimitStackSize) runtime.device.stack_limit = value;
}

Word peek_at_last_error(Runtime& runtime) {
  const cudaError_t error = runtime.last_errors[runtime.call.thread];
  runtime.errors_looked_at.insert(error);
  return error;
}

Word get_last_error(Runtime& runtime) {
  const Word error = peek_at_last_error(runtime);
  runtime.last_errors.erase(runtime.call.thread);
  return error;
}

template <const char* (*text_of)(cudaError_t)>
void describe_error(Runtime& runtime, int code, Word buffer, std::size_t size) {
  constexpr int largest_code = 16383;
  const auto error = static_cast<cudaError_t>(code >= 0 && code < largest_code ? code : largest_code);
  runtime.errors_looked_at.insert(error);
  const std::string_view text = std::string_view(text_of(error)).substr(0, size - 1);
  runtime.host.write(buffer, std::as_bytes(std::span(text)));
}

}  // namespace

void require_device(Runtime& runtime, int device) {
  const unsigned count = runtime.device.job.devices;
  if (static_cast<unsigned>(device) < count) return;
  throw ApiError{cudaErrorInvalidDevice, fmt::format("there is no device {}", device),
                 count > 1 ? fmt::format("The devices are numbered from 0 to {}.", count - 1)
                           : "The only device is number 0. For more, a task sets `devices`, and `run` takes "
                             "--devices."};
}

std::size_t device_limit(Runtime& runtime, int limit) {
  const std::size_t initial = default_limit(limit);
  return runtime.limits.try_emplace(static_cast<cudaLimit>(limit), initial).first->second;
}

std::span<const RuntimeCall> device_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaGetDeviceCount", serve<get_device_count>, true},
      {"cudaGetDevice", serve<get_device>, true},
      {"cudaSetDevice", serve<set_device>, true},
      {"cudaInitDevice", serve<require_device>},
      {"cudaChooseDevice", serve<choose_device>, true},
      {"cudaSetDeviceFlags", serve<set_device_flags>},
      {"cudaGetDeviceFlags", serve<get_device_flags>},
      {"cudaDriverGetVersion", serve<get_version>, true},
      {"cudaRuntimeGetVersion", serve<get_version>, true},
      {"cudaDeviceSynchronize", serve<synchronise_device>},
      {"cudaThreadSynchronize", serve<synchronise_device>},
      {"cudaDeviceReset", serve<reset_device>, true},
      {"cudaThreadExit", serve<reset_device>, true},
      {"cudaDeviceGetLimit", serve<get_limit>},
      {"cudaDeviceSetLimit", serve<set_limit>},
      {"cudaDeviceGetCacheConfig", serve<get_cache_config>},
      {"cudaDeviceSetCacheConfig", serve<set_cache_config>},
      {"cudaDeviceSetSharedMemConfig", serve<accept_call>},
      {"cudaProfilerStart", serve<accept_call>},
      {"cudaProfilerStop", serve<accept_call>},
      {"cudaGetLastError", serve<get_last_error>, true},
      {"cudaPeekAtLastError", serve<peek_at_last_error>, true},
      {"cudaGetErrorString", serve<describe_error<cudaGetErrorString>>, true},
      {"cudaGetErrorName", serve<describe_error<cudaGetErrorName>>, true},
  });
  return table;
}

}  // namespace warpgrade::sim
