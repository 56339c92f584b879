// Launching kernels from a kernel.
#include <cstring>

#include <fmt/format.h>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/children/device_call.hpp"
#include "simulator/runtime/kernel_work.hpp"

namespace warpgrade::sim {
namespace {

struct AnnouncedLaunch {
  Kernel* kernel = nullptr;
  LaunchShape shape;
  Region* buffer = nullptr;
};

struct ChildLaunches {
  std::map<Word, AnnouncedLaunch> announced;          // by the address of the buffer
  std::multimap<std::size_t, Region*> spare_buffers;  // by size
  std::map<const Function*, Kernel*> kernels;
  std::deque<Kernel> unregistered;  // those that the host's code does not know
};

Kernel& kernel_of_function(Runtime& runtime, Function& function) {
  ChildLaunches& launches = runtime.device.state.get<ChildLaunches>();
  Kernel*& found = launches.kernels[&function];
  if (found != nullptr) return *found;
  for (auto& [stub, kernel] : runtime.kernels) {
    if (kernel.function == &function) return *(found = &kernel);
  }
  return *(found = &launches.unregistered.emplace_back(make_kernel(runtime, function)));
}

Region& take_parameter_buffer(Device& device, std::size_t bytes) {
  auto& spare = device.state.get<ChildLaunches>().spare_buffers;
  if (auto reused = spare.extract(bytes)) return *reused.mapped();
  Region* made = device.memory.allocate(RegionKind::parameters, bytes, "the child's parameters");
  if (made == nullptr) throw ptx::Unsupported("a launch from a kernel on a device whose memory is full");
  return *made;
}

Dim3 shape_argument(const DeviceCall& call, std::size_t index) {
  std::array<unsigned, 3> sizes{};
  call.read_argument(index, std::as_writable_bytes(std::span(sizes)));
  return {sizes[0], sizes[1], sizes[2]};
}

// "shared" or "local" if the word is the address of such memory that the thread has, else null.
const char* private_space_of(const DeviceCall& call, Word word) {
  std::byte byte{};
  const bool is_private = shared_window.holds(word) || local_window.holds(word);
  if (!is_private || !peek(call.warp, call.lane, word, {&byte, 1})) return nullptr;
  return shared_window.holds(word) ? "shared" : "local";
}

// On a GPU the launch succeeds, and the child faults.
void check_child_pointers(const DeviceCall& call, const Kernel& kernel, const Routine& routine,
                          std::span<const std::byte> parameters) {
  unsigned number = 0;
  for (const Slot& slot : routine.signature.arguments) {
    ++number;
    for (std::size_t at = round_up(slot.offset, sizeof(Word)); at + sizeof(Word) <= slot.offset + slot.bytes;
         at += sizeof(Word)) {
      Word word = 0;
      std::memcpy(&word, &parameters[at], sizeof word);
      const char* space = private_space_of(call, word);
      if (space == nullptr) continue;
      call.warp.report(call.in, call.lane,
                       {FindingKind::invalid_launch,
                        fmt::format("argument {} of the child {} points to its parent's {} memory, which no "
                                    "other grid can reach",
                                    number, kernel.name, space),
                        "Pass the values themselves, or put them in global memory."});
      DeviceFault& fault = call.warp.device.fault;
      if (fault == DeviceFault::none) fault = DeviceFault::invalid_address_space;
    }
  }
}

// A child's shape has one error code for all that can be wrong with it.
GridWork make_child_grid(Runtime& runtime, const AnnouncedLaunch& launch) {
  try {
    return {runtime, *launch.kernel, launch.shape};
  } catch (ApiError& error) {
    error.code = cudaErrorInvalidConfiguration;
    throw;
  }
}

}  // namespace

Word get_parameter_buffer(const DeviceCall& call) {
  Device& device = call.warp.device;
  Function* function = device.program.function_at(call.argument(0));
  if (function == nullptr || !function->syntax->kernel) {
    call.warp.report(
        call.in, call.lane,
        {FindingKind::invalid_launch, "the function that is launched is not a kernel",
         "Take the kernel's address in device code. One that the host has taken means nothing here."});
    return 0;
  }
  const std::size_t bytes = device.program.routine_of(*function).parameter_bytes;
  Region& buffer = take_parameter_buffer(device, std::max(bytes, sizeof(Word)));
  device.state.get<ChildLaunches>().announced[buffer.base] = {
      &kernel_of_function(call.runtime, *function),
      {shape_argument(call, 1), shape_argument(call, 2), call.argument(3)},
      &buffer};
  return buffer.base;
}

Word launch_child(const DeviceCall& call) {
  ChildLaunches& launches = call.warp.device.state.get<ChildLaunches>();
  const auto announced = launches.announced.extract(call.argument(0));
  require(!announced.empty(), "the parameter buffer is not one that the runtime has given");
  const AnnouncedLaunch& launch = announced.mapped();
  launches.spare_buffers.emplace(launch.buffer->size, launch.buffer);
  if (launch.shape.grid.volume() * launch.shape.block.volume() == 0 &&
      forgives(call.warp.device.job, FixKind::skip_empty_launches))
    return cudaSuccess;
  GridWork grid = make_child_grid(call.runtime, launch);
  std::vector<std::byte> parameters(grid.routine().parameter_bytes);
  read_region(*launch.buffer, 0, parameters);
  check_child_pointers(call, *launch.kernel, grid.routine(), parameters);
  grid.set_parameters(std::move(parameters));
  Operation operation{.issued_at = call.in.location};
  grid.describe(operation);
  try {
    call.issue(1, operation, {.run = std::move(grid)});
  } catch (ApiError& error) {
    error.kind = FindingKind::invalid_launch;
    error.why = fmt::format("the child {} does not run: {}", launch.kernel->name, error.why);
    throw;
  }
  return cudaSuccess;
}

}  // namespace warpgrade::sim
