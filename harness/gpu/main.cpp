// The driver for a GPU: the process in which a student's code runs against NVIDIA's runtime.
// Usage: gpu-driver RUNTIME probe | RUNTIME entry MODULE SOCKET DATA_FILE | RUNTIME main MODULE ARGUMENT...
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>

#include <fmt/format.h>

#include "driver/entry.hpp"
#include "gpu/protocol.hpp"
#include "os/descriptor.hpp"
#include "os/errors.hpp"
#include "os/mapping.hpp"
#include "os/parallel.hpp"
#include "os/stopwatch.hpp"

namespace warpgrade::gpu {
namespace {

void* runtime_function(const char* name) {
  void* function = dlsym(RTLD_DEFAULT, name);
  if (function == nullptr) throw GraderFault(fmt::format("NVIDIA's runtime lacks {}", name));
  return function;
}

// The runtime is loaded by its path, so that this program does not depend on where the toolkit lies.
#define WARPGRADE_TEXT_OF(name) #name
#define CUDA(name) reinterpret_cast<decltype(&(name))>(runtime_function(WARPGRADE_TEXT_OF(name)))

void check(cudaError_t status) {
  if (status != cudaSuccess) throw status;
}

bool is_on_host(const Argument& argument) {
  return argument.memory == MemoryKind::pinned || argument.memory == MemoryKind::pageable;
}

void copy_by_runtime(void* to, const void* from, std::size_t bytes) {
  check(CUDA(cudaMemcpy)(to, from, bytes, cudaMemcpyDefault));
}

// Between the argument's buffer and the data file.
void copy(const Argument& argument, void* to, const void* from) {
  (is_on_host(argument) ? copy_in_parallel : copy_by_runtime)(to, from, argument.bytes);
}

void poison(const Argument& argument, std::byte* buffer) {
  const std::size_t bytes = argument.bytes;
  if (is_on_host(argument)) {
    return run_over_memory(
        bytes, [&](std::size_t start, std::size_t length) { fill_with_garbage(buffer + start, length); });
  }
  // Doubling what is there until the buffer is full needs no further upload.
  std::array<std::byte, 4096> seed;
  fill_with_garbage(seed.data(), seed.size());
  copy_by_runtime(buffer, seed.data(), std::min(bytes, seed.size()));
  for (std::size_t done = seed.size(); done < bytes; done *= 2)
    copy_by_runtime(buffer + done, buffer, std::min(done, bytes - done));
}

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
  void* pointer(std::size_t index) const { return reinterpret_cast<void*>(values_[index]); }

  void release() {
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const Argument& argument = call_.arguments[index];
      if (!argument.pointer || argument.memory == MemoryKind::pageable) continue;
      check(argument.memory == MemoryKind::pinned ? CUDA(cudaFreeHost)(pointer(index))
                                                  : CUDA(cudaFree)(pointer(index)));
    }
    values_.clear();
    pageable_.clear();
    if (std::exchange(data_is_pinned_, false)) check(CUDA(cudaHostUnregister)(data_.data()));
  }

  // The card then reads and writes the data file itself, several times as fast. Not every system allows it.
  void pin_data() {
    constexpr std::size_t smallest_worth_it = 16 << 20;
    std::size_t crossing = 0;
    for (const Argument& argument : call_.arguments) {
      if (!is_on_host(argument) && (argument.filled || argument.output)) crossing += argument.bytes;
    }
    if (crossing < smallest_worth_it) return;
    data_is_pinned_ = CUDA(cudaHostRegister)(data_.data(), call_.data_bytes, 0) == cudaSuccess;
    CUDA(cudaGetLastError)();
  }

  void allocate(const std::string& description) {
    release();
    decode(description, call_);
    data_ = Mapping(data_file_, call_.data_bytes);
    pin_data();
    for (const Argument& argument : call_.arguments) {
      void* memory = nullptr;
      const std::size_t bytes = std::max<std::size_t>(argument.bytes, 1);
      if (argument.pointer && argument.memory == MemoryKind::device) check(CUDA(cudaMalloc)(&memory, bytes));
      if (argument.pointer && argument.memory == MemoryKind::pinned)
        check(CUDA(cudaMallocHost)(&memory, bytes));
      if (argument.pointer && argument.memory == MemoryKind::managed)
        check(CUDA(cudaMallocManaged)(&memory, bytes, cudaMemAttachGlobal));
      if (argument.pointer && argument.memory == MemoryKind::pageable)
        memory = pageable_.emplace_back(bytes).data();
      values_.push_back(argument.pointer ? reinterpret_cast<std::uint64_t>(memory) : argument.bits);
    }
  }

  void fill(StepReply& reply) {
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const Argument& argument = call_.arguments[index];
      if (argument.filled) copy(argument, pointer(index), data_.data() + argument.offset);
      if (argument.pointer && !argument.filled) poison(argument, static_cast<std::byte*>(pointer(index)));
    }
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
    if (function_ == nullptr) function_ = load_function(module_, call_.symbol);
    const auto wait_for_device = CUDA(cudaDeviceSynchronize);
    const Stopwatch clock;
    reply.return_bits = call_entry(function_, call_, values_);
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
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const Argument& argument = call_.arguments[index];
      if (argument.output) copy(argument, data_.data() + argument.result_offset, pointer(index));
    }
  }

  std::string module_;
  int data_file_;
  void* function_ = nullptr;
  static constexpr std::size_t warm_up_bytes = 1 << 20;
  void* warm_up_ = nullptr;
  EntryCall call_;
  Mapping data_;
  bool data_is_pinned_ = false;
  std::vector<std::uint64_t> values_;
  std::vector<std::vector<std::byte>> pageable_;
};

int serve(int socket, Caller caller) {
  // The runtime starts while the grader prepares the data. A failure shows again in the first step.
  CUDA(cudaFree)(nullptr);
  for (StepRequest request; read_exactly(socket, &request, sizeof request);) {
    std::string payload(request.payload_bytes, '\0');
    if (!read_exactly(socket, payload.data(), payload.size())) break;
    const StepReply reply = caller.perform(request.step, payload);
    write_exactly(socket, &reply, sizeof reply);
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

int drive(std::span<char*> arguments) {
  if (arguments.size() < 3) return driver_failure_status;
  if (dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL) == nullptr) throw GraderFault(dlerror());
  const std::string_view mode = arguments[2];
  if (mode == "probe") return probe();
  if (mode == "entry" && arguments.size() == 6)
    return serve(std::stoi(arguments[4]), Caller(arguments[3], std::stoi(arguments[5])));
  if (mode == "main" && arguments.size() >= 4) return call_main(arguments[3], arguments.subspan(3));
  return driver_failure_status;
}

}  // namespace
}  // namespace warpgrade::gpu

int main(int count, char** arguments) {
  return warpgrade::run_driver(warpgrade::gpu::drive, count, arguments);
}
