#include "simulator/runtime/children/device_runtime.hpp"

#include <cuda_runtime_api.h>

#include <utility>

#include <fmt/format.h>

#include "simulator/checkers/footprints.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/children/device_call.hpp"
#include "simulator/runtime/graphs/capture.hpp"

namespace warpgrade::sim {
namespace {

struct DeviceRuntime {
  Runtime* runtime = nullptr;
  std::map<std::string_view, Word> texts;  // the addresses of the errors' names and descriptions
};

struct LastDeviceErrors {
  std::array<cudaError_t, warp_size> by_lane{};
};

cudaError_t& last_device_error(const BuiltinCall& call) {
  return call.warp.state.get<LastDeviceErrors>().by_lane[call.lane];
}

// Stores a result through the pointer that is the first argument.
template <typename T>
Word give_through_pointer(const DeviceCall& call, T value) {
  require(call.store(call.argument(0), std::as_bytes(std::span(&value, 1))),
          "the pointer for the result is not valid");
  return cudaSuccess;
}

Word peek_at_device_error(const DeviceCall& call) {
  return last_device_error(call);
}
Word take_device_error(const DeviceCall& call) {
  return std::exchange(last_device_error(call), cudaSuccess);
}

template <const char* (*text_of)(cudaError_t)>
Word describe_device_error(const DeviceCall& call) {
  constexpr Word largest_code = 16383;
  const std::string_view text = text_of(static_cast<cudaError_t>(std::min(call.argument(0), largest_code)));
  Word& address = call.warp.device.state.get<DeviceRuntime>().texts[text];
  if (address != 0) return address;
  Region* region =
      call.warp.device.memory.allocate(RegionKind::constant, text.size() + 1, "the error's text");
  if (region == nullptr) throw ptx::Unsupported("an error's text on a device whose memory is full");
  write_region(*region, 0, std::as_bytes(std::span(text.data(), text.size() + 1)));
  return address = region->base;
}

Word create_device_stream(const DeviceCall& call) {
  require(call.argument(1) <= cudaStreamNonBlocking, "the flags are not valid");
  return give_through_pointer(call, call.offspring().create_stream(call.runtime));
}
Word destroy_device_stream(const DeviceCall& call) {
  call.offspring().destroy_stream(call.argument(0));
  return cudaSuccess;
}
Word create_device_event(const DeviceCall& call) {
  require(call.argument(1) == cudaEventDisableTiming,
          "in a kernel, the flags must be cudaEventDisableTiming");
  return give_through_pointer(call, call.offspring().create_event(call.runtime));
}
Word destroy_device_event(const DeviceCall& call) {
  call.offspring().destroy_event(call.argument(0));
  return cudaSuccess;
}
Word record_device_event(const DeviceCall& call) {
  call.offspring().record_event(call.argument(0), call.stream(1));
  return cudaSuccess;
}
Word wait_for_device_event(const DeviceCall& call) {
  call.offspring().wait_for_event(call.stream(0), call.argument(1));
  return cudaSuccess;
}

void require_global_memory(const DeviceCall& call, std::size_t index) {
  if (call.warp.device.memory.nearest(call.argument(index)) != nullptr) return;
  throw ApiError{cudaErrorInvalidValue, "a pointer is not to global memory",
                 "The work runs later, so it cannot use the kernel's shared or local memory."};
}

// The host's call of this name takes the same arguments, of which the last is the stream.
Word issue_like_host(const DeviceCall& call, std::size_t stream_index) {
  require_global_memory(call, 0);
  Request request;
  for (std::size_t index = 0; index < stream_index; ++index) request.words[index] = call.argument(index);
  const RuntimeCall& of_host = *calls_by_name().at(call.runtime.call.name);
  auto action = work_issued_by(call.runtime, [&] { of_host.serve(call.runtime, request); });
  if (action) call.issue(stream_index, action->operation, std::move(action->work));
  return cudaSuccess;
}

template <std::size_t source_index, std::size_t stream_index>
Word copy_on_device(const DeviceCall& call) {
  const Word direction = call.argument(stream_index - 1);
  if (direction != cudaMemcpyDeviceToDevice && direction != cudaMemcpyDefault)
    throw ApiError{cudaErrorInvalidMemcpyDirection, "a kernel can only copy within the device"};
  require_global_memory(call, source_index);
  return issue_like_host(call, stream_index);
}

template <std::size_t stream_index>
Word set_on_device(const DeviceCall& call) {
  return issue_like_host(call, stream_index);
}

Word allocate_on_device(const DeviceCall& call) {
  const Word address = allocate_on_heap(call, call.argument(1));
  give_through_pointer(call, address);
  if (address != 0) return cudaSuccess;
  throw ApiError{cudaErrorMemoryAllocation, "the device's heap has no room",
                 "Raise cudaLimitMallocHeapSize with cudaDeviceSetLimit."};
}
Word free_on_device(const DeviceCall& call) {
  free_on_heap(call, call.argument(0));
  return cudaSuccess;
}

Word get_own_device(const DeviceCall& call) {
  return give_through_pointer(call, call.warp.launch.operation.device);
}
Word count_devices_on_device(const DeviceCall& call) {
  return give_through_pointer(call, call.warp.device.job.devices);
}
Word get_version_on_device(const DeviceCall& call) {
  return give_through_pointer(call, CUDART_VERSION);
}
Word get_attribute_on_device(const DeviceCall& call) {
  return give_through_pointer(call, device_attribute(call.runtime, static_cast<int>(call.argument(1))));
}
Word get_limit_on_device(const DeviceCall& call) {
  return give_through_pointer(call, device_limit(call.runtime, static_cast<int>(call.argument(1))));
}

struct DeviceFunction {
  std::string_view name;  // as the host's function of the same purpose has it
  Word (*serve)(const DeviceCall& call);
};

constexpr auto device_functions = std::to_array<DeviceFunction>({
    {"cudaGetParameterBufferV2", get_parameter_buffer},
    {"cudaLaunchDeviceV2", launch_child},
    {"cudaGetLastError", take_device_error},
    {"cudaPeekAtLastError", peek_at_device_error},
    {"cudaGetErrorName", describe_device_error<cudaGetErrorName>},
    {"cudaGetErrorString", describe_device_error<cudaGetErrorString>},
    {"cudaStreamCreateWithFlags", create_device_stream},
    {"cudaStreamDestroy", destroy_device_stream},
    {"cudaStreamWaitEvent", wait_for_device_event},
    {"cudaEventCreateWithFlags", create_device_event},
    {"cudaEventDestroy", destroy_device_event},
    {"cudaEventRecord", record_device_event},
    {"cudaEventRecordWithFlags", record_device_event},
    {"cudaMemcpyAsync", copy_on_device<1, 4>},
    {"cudaMemcpy2DAsync", copy_on_device<2, 7>},
    {"cudaMemsetAsync", set_on_device<3>},
    {"cudaMemset2DAsync", set_on_device<5>},
    {"cudaMalloc", allocate_on_device},
    {"cudaFree", free_on_device},
    {"cudaGetDevice", get_own_device},
    {"cudaGetDeviceCount", count_devices_on_device},
    {"cudaRuntimeGetVersion", get_version_on_device},
    {"cudaDeviceGetAttribute", get_attribute_on_device},
    {"cudaDeviceGetLimit", get_limit_on_device},
});

// Whether the thread goes on to look at the error is not known, so only a failed launch is an error.
Word serve_device_call(const DeviceCall& call, const DeviceFunction& function) {
  try {
    return function.serve(call);
  } catch (const ApiError& error) {
    Finding finding{error.kind, error.why, error.hint};
    if (error.kind == FindingKind::api_error) {
      finding.message = fmt::format("{} fails in a kernel with {}: {}", function.name,
                                    cudaGetErrorName(error.code), error.why);
      finding.severity = Severity::warning;
      if (finding.hint.empty()) finding.hint = "Check what every CUDA call returns, in kernels too.";
    }
    call.warp.report(call.in, call.lane, finding);
    return last_device_error(call) = error.code;
  }
}

// The instruction's `variant` is the function's place in the table, and its `flag` the per-thread form.
void run_device_call(Warp& warp, const Instruction& in, Mask lanes) {
  warp.require_order();
  Runtime* runtime = warp.device.state.get<DeviceRuntime>().runtime;
  if (runtime == nullptr) throw ptx::Unsupported("the device's runtime outside a program");
  const DeviceFunction& function = device_functions[in.variant];
  const CurrentCall of_host =
      std::exchange(runtime->call, {function.name, in.location, runtime->call.thread});
  for (const unsigned lane : EachLane(lanes)) {
    const DeviceCall call{BuiltinCall(warp, in, lane), *runtime, in.flag};
    call.give(serve_device_call(call, function));
  }
  runtime->call = of_host;
}

}  // namespace

DeviceStream DeviceCall::stream(std::size_t index) const {
  const Word handle = argument(index);
  return {handle == 0 && defaults_to_own_stream ? reinterpret_cast<Word>(cudaStreamPerThread) : handle,
          warp.block.number(), warp.first_thread + lane};
}

void DeviceCall::issue(std::size_t stream_index, const Operation& operation, Work work) const {
  const std::size_t most_pending = device_limit(runtime, cudaLimitDevRuntimePendingLaunchCount);
  offspring().add_child(warp.launch, stream(stream_index), operation, std::move(work), most_pending);
  // What a child gets through its arguments cannot be followed.
  warp.device.state.get<DataFlow>().give_up();
  if (warp.launch.state.get<ChildrenIssued>().count != most_pending + 1) return;
  warp.report(in, lane,
              {.kind = FindingKind::invalid_launch,
               .message = fmt::format("one grid makes more than {} launches; on a GPU they fail or hang once "
                                      "that many have not ended",
                                      most_pending),
               .hint = "Launch fewer and larger grids, or raise cudaLimitDevRuntimePendingLaunchCount with "
                       "cudaDeviceSetLimit.",
               .severity = Severity::warning});
}

bool decode_device_runtime_call(std::string_view name, Instruction& call) {
  if (!name.starts_with(device_runtime_prefix)) return false;
  name.remove_prefix(device_runtime_prefix.size());
  call.flag = name.ends_with("_ptsz");
  if (call.flag) name = name.substr(0, name.rfind('_'));
  for (std::size_t index = 0; index < device_functions.size(); ++index) {
    if (device_functions[index].name.substr(std::string_view("cuda").size()) != name) continue;
    call.variant = static_cast<std::uint8_t>(index);
    call.run = run_device_call;
    return true;
  }
  return false;
}

void enable_device_runtime(Runtime& runtime) {
  runtime.device.state.get<DeviceRuntime>().runtime = &runtime;
  runtime.device.state.get<FootprintTable>().has_concurrent_work = true;
}

}  // namespace warpgrade::sim
