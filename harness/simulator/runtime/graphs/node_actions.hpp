// What each type of node does, from the parameters that the program gives. The calls that add a node, change
// one, or change one of an executable graph all take these as their last arguments.
#pragma once

#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/graphs/graph.hpp"

namespace warpgrade::sim {

NodeAction empty_action(Runtime& runtime);
NodeAction kernel_action(Runtime& runtime, HostPointer<cudaKernelNodeParams> parameters);
NodeAction copy_action(Runtime& runtime, Word parameters);
NodeAction linear_copy_action(Runtime& runtime, Word to, Word from, Word size, unsigned direction);
NodeAction copy_to_symbol_action(Runtime& runtime, Word symbol, Word from, Word size, Word offset,
                                 unsigned direction);
NodeAction copy_from_symbol_action(Runtime& runtime, Word to, Word symbol, Word size, Word offset,
                                   unsigned direction);
NodeAction memset_action(Runtime& runtime, HostPointer<cudaMemsetParams> parameters);
NodeAction host_action(Runtime& runtime, HostPointer<cudaHostNodeParams> parameters);
// Its handle is still the program's graph, of which the node must make a copy.
NodeAction child_graph_action(Runtime& runtime, Word graph);
NodeAction event_record_action(Runtime& runtime, Word event);
NodeAction event_wait_action(Runtime& runtime, Word event);
NodeAction allocation_action(Runtime& runtime, HostPointer<cudaMemAllocNodeParams> parameters);
NodeAction free_action(Runtime& runtime, Word address);
// From a cudaGraphNodeParams.
NodeAction general_action(Runtime& runtime, Word parameters);

// Calls one of those with a request's words, from the one at `first` on.
using ActionReader = NodeAction (*)(Runtime& runtime, const Request& request, std::size_t first);

template <auto action>
NodeAction read_action(Runtime& runtime, const Request& request, std::size_t first) {
  return [&]<typename... A>(NodeAction (*)(Runtime&, A...)) {
    [[maybe_unused]] ArgumentReader reader(request, first);
    return std::apply(action, std::tuple<Runtime&, A...>{runtime, reader.take<A>()...});
  }(action);
}

// Records the allocation of memory that is new at each launch, but has the same address. Returns that.
Word record_allocation(Runtime& runtime, const Operation& operation, std::size_t size);
// The memory that an allocation node has made at the address, which alone a graph may free.
Region& graph_allocation_at(Runtime& runtime, Word address);
std::size_t graph_bytes_in_use(Runtime& runtime);

}  // namespace warpgrade::sim
