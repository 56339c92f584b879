// The driver for a GPU: the process in which a student's code runs against NVIDIA's runtime.
// Usage: gpu-driver RUNTIME probe | RUNTIME entry MODULE SOCKET DATA_FILE | RUNTIME main MODULE ARGUMENT...
//   | RUNTIME timed-main CUPTI REPORT_FILE MODULE ARGUMENT...
#include <sched.h>

#include <fmt/format.h>

#include "drivers/entry.hpp"
#include "drivers/gpu/activity.hpp"
#include "drivers/gpu/buffers.hpp"
#include "drivers/gpu/runtime.hpp"
#include "protocol/gpu_steps.hpp"
#include "protocol/libraries.hpp"
#include "system/descriptor.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/stopwatch.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::gpu {
namespace {

class Caller {
 public:
  Caller(std::string module, int data_file) : module_(std::move(module)), data_file_(data_file) {}

  StepReply perform(Step step, const std::string& payload) {
    StepReply reply;
    try {
      if (step == Step::allocate) allocate(payload);
      if (step == Step::fill) fill(reply);
      if (step == Step::call) call(reply);
      if (step == Step::collect) collect(reply);
    } catch (const cudaError_t& status) {
      reply.error = status;
    }
    const std::string_view name = CUDA(cudaGetErrorName)(
        static_cast<cudaError_t>(reply.error != 0 ? reply.error : reply.ignored_error));
    name.copy(reply.error_name.data(), reply.error_name.size() - 1);
    return reply;
  }

 private:
  void allocate(const std::string& description) {
    EntryCall call;
    decode(description, call);
    buffers_.allocate(std::move(call), data_file_);
  }

  void fill(StepReply& reply) {
    buffers_.fill();
    reply.seconds = warm_up();
  }

  // The GPU last ran another process's kernels. Switching it back takes longer than a short kernel does.
  // Returns the time of the last round, which is long only if another program wants the GPU too.
  double warm_up() {
    if (warm_up_ == nullptr) check(CUDA(cudaMalloc)(&warm_up_, warm_up_bytes));
    double seconds = 0;
    for (int round = 0; round < 3; ++round) {
      const Stopwatch clock;
      check(CUDA(cudaMemset2D)(warm_up_, warm_up_bytes / 64, round, warm_up_bytes / 64 - 1, 64));
      check(CUDA(cudaMemset)(warm_up_, round, warm_up_bytes));
      check(CUDA(cudaDeviceSynchronize)());
      seconds = clock.seconds();
    }
    return seconds;
  }

  void call(StepReply& reply) {
    if (call_stub_ == nullptr) call_stub_ = load_call_stub(module_);
    const auto wait_for_device = CUDA(cudaDeviceSynchronize);
    const Stopwatch clock;
    reply.return_bits = call_stub_(buffers_.values().data());
    check(wait_for_device());
    reply.seconds = clock.seconds();
    reply.ignored_error = CUDA(cudaGetLastError)();
  }

  // The device has work now only if a thread that the entry left behind has given it some.
  void collect(StepReply& reply) {
    const auto wait_for_device = CUDA(cudaDeviceSynchronize);
    const Stopwatch clock;
    check(wait_for_device());
    reply.seconds = clock.seconds();
    buffers_.collect();
  }

  std::string module_;
  int data_file_;
  CallStub call_stub_ = nullptr;
  static constexpr std::size_t warm_up_bytes = 1 << 20;
  void* warm_up_ = nullptr;
  Buffers buffers_;
};

// A core that has slept takes tens of microseconds longer over the first launch, which would be timed.
void stay_awake(int socket) {
  constexpr double most_seconds = 2e-3;
  for (const Stopwatch clock; clock.seconds() < most_seconds && !wait_readable(socket, 0);) sched_yield();
}

int serve(int socket, Caller caller) {
  // The runtime starts while the grader prepares the data. A failure shows again in the first step.
  CUDA(cudaFree)(nullptr);
  for (StepRequest request; read_exactly(socket, &request, sizeof request);) {
    std::string payload(request.payload_bytes, '\0');
    if (!read_exactly(socket, payload.data(), payload.size())) break;
    const StepReply reply = caller.perform(request.step, payload);
    write_exactly(socket, &reply, sizeof reply);
    if (request.step == Step::fill || request.step == Step::call) stay_awake(socket);
  }
  return EXIT_SUCCESS;
}

int probe() {
  cudaDeviceProp device{};
  cudaError_t status = CUDA(cudaGetDeviceProperties)(&device, 0);
  if (status == cudaSuccess) status = CUDA(cudaFree)(nullptr);
  if (status != cudaSuccess) throw GraderFault(CUDA(cudaGetErrorString)(status));
  fmt::print("{}\n{}\n{:x}-{:x}-{:x}\n", device.name, device.major * 10 + device.minor, device.pciDomainID,
             device.pciBusID, device.pciDeviceID);
  // A figure that the card does not give stays 0.
  int count = 0;
  CUDA(cudaGetDeviceCount)(&count);
  fmt::print("{}\n", count);
  for (const cudaDeviceAttr attribute :
       {cudaDevAttrMultiProcessorCount, cudaDevAttrClockRate, cudaDevAttrMemoryClockRate,
        cudaDevAttrGlobalMemoryBusWidth, cudaDevAttrL2CacheSize}) {
    int value = 0;
    CUDA(cudaDeviceGetAttribute)(&value, attribute, 0);
    fmt::print("{}\n", value);
  }
  return EXIT_SUCCESS;
}

// They lie beside the runtime.
void load_libraries(const fs::path& runtime) {
  for (const std::string& name : split(environment_value(libraries_variable), ' ')) {
    if (dlopen((runtime.parent_path() / ("lib" + name + ".so")).c_str(), RTLD_LAZY | RTLD_GLOBAL) == nullptr)
      throw GraderFault(fmt::format("{}; install the CUDA toolkit's package lib{}-dev", dlerror(), name));
  }
}

int drive(std::span<char*> arguments) {
  if (arguments.size() < 3) return driver_failure_status;
  if (dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL) == nullptr) throw GraderFault(dlerror());
  load_libraries(arguments[1]);
  const std::string_view mode = arguments[2];
  if (mode == "probe") return probe();
  if (mode == "entry" && arguments.size() == 6)
    return serve(std::stoi(arguments[4]), Caller(arguments[3], std::stoi(arguments[5])));
  if (mode == "timed-main" && arguments.size() >= 6) {
    record_activity(arguments[3], std::stoi(arguments[4]));
    return call_main(arguments[5], arguments.subspan(5));
  }
  if (mode == "main" && arguments.size() >= 4) return call_main(arguments[3], arguments.subspan(3));
  return driver_failure_status;
}

}  // namespace
}  // namespace warpgrade::gpu

int main(int count, char** arguments) {
  return warpgrade::run_driver(warpgrade::gpu::drive, count, arguments);
}
