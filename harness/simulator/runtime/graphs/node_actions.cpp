#include "simulator/runtime/graphs/node_actions.hpp"

#include <cuda_runtime_api.h>

#include <cstddef>

#include "simulator/machine/transfer.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/copy.hpp"
#include "simulator/runtime/graphs/capture.hpp"

namespace warpgrade::sim {
namespace {

Word word_of_pointer(const void* pointer) {
  return reinterpret_cast<Word>(pointer);
}

// A node that is made by hand has no call's name for messages.
NodeAction named_action(std::optional<NodeAction> action, std::string_view name) {
  if (!action) throw ApiError{cudaErrorInvalidValue, "the node would do nothing, as a size is zero"};
  action->operation.name = name;
  return std::move(*action);
}

NodeAction action_of_copy(Runtime& runtime, std::string_view call, std::initializer_list<Word> words) {
  return named_action(work_of_call(runtime, call, words), "the memcpy node");
}

}  // namespace

NodeAction empty_action(Runtime& /*runtime*/) {
  return {};
}

NodeAction kernel_action(Runtime& runtime, HostPointer<cudaKernelNodeParams> parameters) {
  const cudaKernelNodeParams given = runtime.host.get(parameters);
  if (given.extra != nullptr) runtime.stop_unsupported("a kernel node whose arguments are in `extra`");
  if (!runtime.kernels.contains(runtime.on_current_device(word_of_pointer(given.func))))
    throw ApiError{cudaErrorInvalidDeviceFunction, "func is not a kernel"};
  const auto x_and_y = [](const dim3& size) { return Word{size.y} << 32 | size.x; };
  auto action = work_of_call(
      runtime, "cudaLaunchKernel",
      {word_of_pointer(given.func), x_and_y(given.gridDim), given.gridDim.z, x_and_y(given.blockDim),
       given.blockDim.z, word_of_pointer(given.kernelParams), given.sharedMemBytes});
  // A fix may have skipped an empty launch.
  return action ? std::move(*action) : NodeAction{cudaGraphNodeTypeKernel};
}

NodeAction copy_action(Runtime& runtime, Word parameters) {
  NodeAction action = action_of_copy(runtime, "cudaMemcpy3DAsync", {parameters});
  action.parameters = runtime.host.get(HostPointer<cudaMemcpy3DParms>{parameters});
  return action;
}

NodeAction linear_copy_action(Runtime& runtime, Word to, Word from, Word size, unsigned direction) {
  return action_of_copy(runtime, "cudaMemcpyAsync", {to, from, size, direction});
}

NodeAction copy_to_symbol_action(Runtime& runtime, Word symbol, Word from, Word size, Word offset,
                                 unsigned direction) {
  return action_of_copy(runtime, "cudaMemcpyToSymbolAsync", {symbol, from, size, offset, direction});
}

NodeAction copy_from_symbol_action(Runtime& runtime, Word to, Word symbol, Word size, Word offset,
                                   unsigned direction) {
  return action_of_copy(runtime, "cudaMemcpyFromSymbolAsync", {to, symbol, size, offset, direction});
}

NodeAction memset_action(Runtime& runtime, HostPointer<cudaMemsetParams> parameters) {
  const cudaMemsetParams given = runtime.host.get(parameters);
  require(given.elementSize == 1 || given.elementSize == 2 || given.elementSize == 4,
          "elementSize must be 1, 2 or 4");
  require(given.width <= largest_region, "the width is impossibly large");
  const std::size_t width = given.width * given.elementSize;
  const auto issue = [&] {
    issue_memset(runtime, {word_of_pointer(given.dst), given.height == 1 ? width : given.pitch},
                 static_cast<int>(given.value), {width, given.height}, StreamHandle{}, given.elementSize);
  };
  NodeAction action = named_action(work_issued_by(runtime, issue), "the memset node");
  action.parameters = given;
  return action;
}

NodeAction host_action(Runtime& runtime, HostPointer<cudaHostNodeParams> parameters) {
  const cudaHostNodeParams given = runtime.host.get(parameters);
  return named_action(work_of_call(runtime, "cudaLaunchHostFunc",
                                   {0, reinterpret_cast<Word>(given.fn), word_of_pointer(given.userData)}),
                      "the host node");
}

NodeAction child_graph_action(Runtime& runtime, Word graph) {
  Graphs::of(runtime).graph(graph);
  return {cudaGraphNodeTypeGraph, graph};
}

NodeAction event_record_action(Runtime& runtime, Word event) {
  event_at(runtime, event);
  return {cudaGraphNodeTypeEventRecord, event};
}

NodeAction event_wait_action(Runtime& runtime, Word event) {
  event_at(runtime, event);
  return {cudaGraphNodeTypeWaitEvent, event};
}

NodeAction allocation_action(Runtime& runtime, HostPointer<cudaMemAllocNodeParams> parameters) {
  const cudaMemAllocNodeParams given = runtime.host.get(parameters);
  require_device(runtime, given.poolProps.location.id);
  const Word result = parameters.address + offsetof(cudaMemAllocNodeParams, dptr);
  NodeAction action =
      named_action(work_of_call(runtime, "cudaMallocAsync", {result, given.bytesize}), "the allocation node");
  graph_allocation_at(runtime, action.handle()).device = given.poolProps.location.id;
  return action;
}

NodeAction free_action(Runtime& runtime, Word address) {
  return named_action(work_of_call(runtime, "cudaFreeAsync", {Host::not_null(address)}), "the free node");
}

NodeAction general_action(Runtime& runtime, Word parameters) {
  // The type is followed by padding, and then by a union whose members begin as the older structs do.
  constexpr Word union_offset = 16;
  constexpr Word copy_offset = 16;
  const Word own = parameters + union_offset;
  const auto handle = [&] { return runtime.host.get(HostPointer<Word>{own}); };
  switch (runtime.host.get(HostPointer<unsigned>{parameters})) {
    case cudaGraphNodeTypeKernel: return kernel_action(runtime, {own});
    case cudaGraphNodeTypeMemcpy: return copy_action(runtime, own + copy_offset);
    case cudaGraphNodeTypeMemset: return memset_action(runtime, {own});
    case cudaGraphNodeTypeHost: return host_action(runtime, {own});
    case cudaGraphNodeTypeGraph: return child_graph_action(runtime, handle());
    case cudaGraphNodeTypeEmpty: return {};
    case cudaGraphNodeTypeWaitEvent: return event_wait_action(runtime, handle());
    case cudaGraphNodeTypeEventRecord: return event_record_action(runtime, handle());
    case cudaGraphNodeTypeMemAlloc: return allocation_action(runtime, {own});
    case cudaGraphNodeTypeMemFree: return free_action(runtime, handle());
    default: runtime.stop_unsupported("conditional nodes and external semaphores in graphs");
  }
}

Word record_allocation(Runtime& runtime, const Operation& operation, std::size_t size) {
  Region& region = runtime.allocate(RegionKind::device, size);
  region.owned_by_program = false;  // until the node runs
  Graphs::of(runtime).allocations.insert(&region);
  const auto renew = [&runtime, &region](Work& work) {
    Device& device = runtime.device;
    if (!region.freed) device.memory.release(region);
    if (!device.memory.revive(region))
      throw ptx::Unsupported("a graph that allocates more memory than is left");
    region.owned_by_program = true;
    std::size_t& most = Graphs::of(runtime).most_allocated_bytes;
    most = std::max(most, graph_bytes_in_use(runtime));
    // A use that has no edge from the node races with it.
    Transfer{device, *work.operation, work.after.clock}.touch(region, 0, region.size, true);
    return 0.0;
  };
  record_work(runtime, operation, {.run = renew}, cudaGraphNodeTypeMemAlloc, region.base);
  return region.base;
}

Region& graph_allocation_at(Runtime& runtime, Word address) {
  Region* region = runtime.device.memory.nearest(address);
  require(Graphs::of(runtime).allocations.contains(region) && region->base == address,
          "a graph can free only memory that a graph has allocated");
  return *region;
}

std::size_t graph_bytes_in_use(Runtime& runtime) {
  std::size_t bytes = 0;
  for (const Region* region : Graphs::of(runtime).allocations)
    bytes += region->owned_by_program && !region->freed ? region->size : 0;
  return bytes;
}

}  // namespace warpgrade::sim
