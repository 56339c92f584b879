// Launching kernels from the host.
#include <cuda_runtime_api.h>

#include <fmt/format.h>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/calls/enumerators.hpp"
#include "simulator/runtime/graphs/capture.hpp"
#include "simulator/runtime/kernel_work.hpp"

namespace warpgrade::sim {
namespace {

struct Configuration : LaunchShape {
  StreamHandle stream;
};

std::vector<std::byte> read_arguments(Runtime& runtime, const Routine& routine, Word list) {
  const std::vector<Slot>& slots = routine.signature.arguments;
  std::vector<Word> pointers(slots.size());
  if (!slots.empty()) runtime.host.read(Host::not_null(list), std::as_writable_bytes(std::span(pointers)));
  std::vector<std::byte> bytes(routine.parameter_bytes);
  for (std::size_t index = 0; index < slots.size(); ++index) {
    runtime.host.read(pointers[index], std::span(bytes).subspan(slots[index].offset, slots[index].bytes));
  }
  runtime.answer_watch.note_upload(0, bytes);
  return bytes;
}

GridWork make_grid(Runtime& runtime, Kernel& kernel, const LaunchShape& shape, unsigned stream) {
  try {
    return {runtime, kernel, shape};
  } catch (const ApiError&) {
    invalidate_capture_of(runtime, stream);
    throw;
  }
}

void launch_configured(Runtime& runtime, Word stub, Word arguments, Configuration launch) {
  launch.grid = fixed_grid(runtime, launch.grid, launch.block);
  Kernel& kernel = kernel_at(runtime, stub);
  Operation operation = runtime.operation_in(launch.stream);
  if (operation.device != runtime.current_device()) {
    throw ApiError{cudaErrorInvalidResourceHandle,
                   fmt::format("{} does not run: the stream belongs to device {}, and device {} is current",
                               kernel.name, operation.device, runtime.current_device()),
                   "Call cudaSetDevice with the stream's device before the launch.",
                   FindingKind::invalid_launch};
  }
  if (launch.grid.volume() * launch.block.volume() == 0 &&
      forgives(runtime.device.job, FixKind::skip_empty_launches))
    return;
  GridWork grid = make_grid(runtime, kernel, launch, operation.stream);
  std::vector<std::byte> parameters = read_arguments(runtime, grid.routine(), arguments);
  KernelParameters described{stub, launch.grid, launch.block, launch.shared_bytes, &grid.routine()};
  const bool becomes_node = is_recorded(runtime, operation);
  if (becomes_node) described.arguments = parameters;
  grid.set_parameters(std::move(parameters));
  grid.describe(operation);
  Work work{.needs_host = runtime.registered_ranges > 0, .run = KernelWork(runtime, std::move(grid))};
  if (becomes_node)
    return record_work(runtime, operation, std::move(work), cudaGraphNodeTypeKernel, std::move(described));
  runtime.queue.issue(operation, std::move(work));
}

template <bool cooperative>
void launch_kernel(Runtime& runtime, Word stub, Dim3 grid, Dim3 block, Word arguments,
                   std::size_t shared_bytes, StreamHandle stream) {
  launch_configured(runtime, stub, arguments, {{grid, block, shared_bytes, cooperative}, stream});
}

void launch_extended(Runtime& runtime, HostPointer<cudaLaunchConfig_t> pointer, Word stub, Word arguments) {
  const cudaLaunchConfig_t given = runtime.host.get(pointer);
  const auto shape = [](const dim3& size) { return Dim3{size.x, size.y, size.z}; };
  Configuration launch{{shape(given.gridDim), shape(given.blockDim), given.dynamicSmemBytes},
                       {reinterpret_cast<Word>(given.stream)}};
  constexpr unsigned most_attributes = 64;
  require(given.numAttrs <= most_attributes, "there are too many attributes");
  for (unsigned index = 0; index < given.numAttrs; ++index) {
    const auto attribute = runtime.host.get(HostPointer<cudaLaunchAttribute>{
        reinterpret_cast<Word>(given.attrs) + index * sizeof(cudaLaunchAttribute)});
    if (number_in_field(attribute.id) == cudaLaunchAttributeCooperative)
      launch.cooperative = attribute.val.cooperative != 0;
    if (number_in_field(attribute.id) == cudaLaunchAttributeClusterDimension)
      runtime.stop_unsupported("thread block clusters");
  }
  launch_configured(runtime, stub, arguments, launch);
}

}  // namespace

std::span<const RuntimeCall> launch_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"__cudaLaunchKernel", serve<launch_kernel<false>>},
      {"cudaLaunchKernel", serve<launch_kernel<false>>},
      {"cudaLaunchCooperativeKernel", serve<launch_kernel<true>>},
      {"cudaLaunchKernelExC", serve<launch_extended>},
  });
  return table;
}

}  // namespace warpgrade::sim
