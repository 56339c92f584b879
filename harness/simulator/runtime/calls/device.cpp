// The device as a whole, and errors.
#include <cuda_runtime_api.h>

#include <fmt/format.h>

#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {
namespace {

void get_device_count(Runtime& runtime, HostPointer<int> count) {
  runtime.host.put(count, 1);
}
void get_device(Runtime& runtime, HostPointer<int> device) {
  runtime.host.put(device, 0);
}
void set_device(Runtime& /*runtime*/, int device) {
  require_device(device);
}
void get_version(Runtime& runtime, HostPointer<int> version) {
  runtime.host.put(version, CUDART_VERSION);
}
void synchronise_device(Runtime& runtime) {
  runtime.wait_for_all();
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

void can_access_peer(Runtime& runtime, HostPointer<int> answer, int device, int peer) {
  require_device(device);
  require_device(peer);
  runtime.host.put(answer, 0);
}

void get_cache_config(Runtime& runtime, HostPointer<cudaFuncCache> config) {
  runtime.host.put(config, runtime.cache_preference);
}

void set_cache_config(Runtime& runtime, unsigned config) {
  require(config <= cudaFuncCachePreferEqual, "there is no such preference");
  runtime.cache_preference = static_cast<cudaFuncCache>(config);
}

void reset_device(Runtime& runtime) {
  runtime.queue.join_host(runtime.queue.after_everything().clock);
  runtime.deliver_printed();
  runtime.guards.update();
  for (Region* region : runtime.device.memory.live_regions()) {
    if (region->owned_by_program || region->is_argument) runtime.release(*region);
  }
  for (auto& [handle, stream] : runtime.streams)
    stream = {stream.number, 0, 0, runtime.call.location, handle != 0};
  for (auto& event : runtime.events)
    event.second = {.destroyed_at = runtime.call.location, .destroyed = true};
  runtime.device.program.reset_variables(0, 1);
  runtime.device.heap_used = 0;
}

std::size_t default_limit(int limit) {
  constexpr std::array<std::size_t, 7> defaults = {1024, 1 << 20, model::default_heap_bytes, 2, 2048, 64, 0};
  require(limit >= 0 && static_cast<std::size_t>(limit) < defaults.size(), "there is no such limit");
  return defaults[limit];
}

void get_limit(Runtime& runtime, HostPointer<std::size_t> value, int limit) {
  const std::size_t initial = default_limit(limit);
  runtime.host.put(value, runtime.limits.try_emplace(static_cast<cudaLimit>(limit), initial).first->second);
}

void set_limit(Runtime& runtime, int limit, std::size_t value) {
  default_limit(limit);
  runtime.limits[static_cast<cudaLimit>(limit)] = value;
  if (limit == cudaLimitMallocHeapSize) runtime.device.heap_limit = value;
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

void require_device(int device) {
  if (device != 0)
    throw ApiError{cudaErrorInvalidDevice, fmt::format("there is no device {}", device),
                   "The only device is number 0."};
}

std::span<const RuntimeCall> device_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaGetDeviceCount", serve<get_device_count>, true},
      {"cudaGetDevice", serve<get_device>, true},
      {"cudaSetDevice", serve<set_device>, true},
      {"cudaInitDevice", serve<set_device>},
      {"cudaChooseDevice", serve<choose_device>, true},
      {"cudaSetDeviceFlags", serve<set_device_flags>},
      {"cudaGetDeviceFlags", serve<get_device_flags>},
      {"cudaDeviceCanAccessPeer", serve<can_access_peer>, true},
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
