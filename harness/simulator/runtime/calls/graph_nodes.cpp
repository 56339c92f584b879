// Adding nodes to graphs, and setting and getting their parameters.
#include "simulator/runtime/calls/edge_data.hpp"
#include "simulator/runtime/graphs/node_actions.hpp"

namespace warpgrade::sim {
namespace {

// A child graph's node holds a copy of it.
NodeAction adopted_by(Runtime& runtime, Word graph, NodeAction action) {
  Graphs& graphs = Graphs::of(runtime);
  if (action.type == cudaGraphNodeTypeGraph)
    action.parameters = graphs.clone(action.handle(), graphs.graph(graph).nesting + 1);
  return action;
}

// The words are the result, the graph, the dependencies and their count, and then those of the action.
Word add_node(Runtime& runtime, const Request& request, ActionReader action_in) {
  const HostPointer<Word> result{Host::not_null(request.words[0])};
  const Word graph = request.words[1];
  std::vector<Word> dependencies = Graphs::of(runtime).read_nodes(graph, request.words[2], request.words[3]);
  NodeAction action = adopted_by(runtime, graph, action_in(runtime, request, 4));
  runtime.host.put(result, Graphs::of(runtime).add_node(graph, std::move(dependencies), std::move(action)));
  return cudaSuccess;
}

Word set_node(Runtime& runtime, const Request& request, ActionReader action_in) {
  GraphNode& node = Graphs::of(runtime).node(request.words[0]);
  require(!node.action.manages_memory(), "a memory node cannot be changed");
  NodeAction action = action_in(runtime, request, 1);
  require(action.type == node.action.type, "the node is of another type");
  action = adopted_by(runtime, node.graph, std::move(action));
  if (action.type == cudaGraphNodeTypeGraph) Graphs::of(runtime).destroy(node.action.handle());
  node.action = std::move(action);
  return cudaSuccess;
}

template <auto action>
Word add_node_of(Runtime& runtime, const Request& request) {
  return add_node(runtime, request, read_action<action>);
}

template <auto action>
Word set_parameters(Runtime& runtime, const Request& request) {
  return set_node(runtime, request, read_action<action>);
}

Word add_general_node(Runtime& runtime, Word result, Word graph, Word dependencies, Word /*edge_data*/,
                      Word count, Word parameters) {
  return add_node_of<general_action>(runtime, {.words = {result, graph, dependencies, count, parameters}});
}

void get_node_type(Runtime& runtime, Word node, HostPointer<cudaGraphNodeType> type) {
  runtime.host.put(type, Graphs::of(runtime).node(node).action.type);
}

template <cudaGraphNodeType type, typename Parameters>
void get_parameters(Runtime& runtime, Word node, HostPointer<Parameters> result) {
  runtime.host.put(result, std::get<Parameters>(Graphs::of(runtime).node(node, type).action.parameters));
}

// The program gets a list of pointers to the arguments, which follow that list.
void get_kernel_parameters(Runtime& runtime, Word node, HostPointer<cudaKernelNodeParams> result) {
  const NodeParameters& parameters =
      Graphs::of(runtime).node(node, cudaGraphNodeTypeKernel).action.parameters;
  const auto* kernel = std::get_if<KernelParameters>(&parameters);
  if (kernel == nullptr)
    runtime.stop_unsupported("asking for the parameters of a library's kernel in a graph");
  const std::vector<Slot>& slots = kernel->routine->signature.arguments;
  constexpr std::size_t widest_alignment = 64;
  const std::size_t start = round_up(slots.size() * sizeof(Word), widest_alignment);
  Region& lent = Graphs::of(runtime).lend(node, start + kernel->arguments.size());
  std::vector<Word> pointers;
  pointers.reserve(slots.size());
  for (const Slot& slot : slots) pointers.push_back(lent.base + start + slot.offset);
  write_region(lent, 0, std::as_bytes(std::span(pointers)));
  write_region(lent, start, kernel->arguments);
  const auto size_of_shape = [](const Dim3& shape) { return dim3(shape.x, shape.y, shape.z); };
  runtime.host.put(result, {reinterpret_cast<void*>(kernel->stub), size_of_shape(kernel->grid),
                            size_of_shape(kernel->block), static_cast<unsigned>(kernel->shared_bytes),
                            reinterpret_cast<void**>(lent.base), nullptr});
}

void get_allocation_parameters(Runtime& runtime, Word node, HostPointer<cudaMemAllocNodeParams> result) {
  const Word address = Graphs::of(runtime).node(node, cudaGraphNodeTypeMemAlloc).action.handle();
  const Region& region = graph_allocation_at(runtime, address);
  cudaMemAllocNodeParams parameters{};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, static_cast<int>(region.device)};
  parameters.bytesize = region.size;
  parameters.dptr = reinterpret_cast<void*>(address);
  runtime.host.put(result, parameters);
}

// Nothing is reserved beyond what is in use.
void get_graph_memory(Runtime& runtime, int device, unsigned attribute, HostPointer<std::size_t> bytes) {
  require_device(runtime, device);
  require(attribute <= cudaGraphMemAttrReservedMemHigh, "there is no such attribute");
  const bool is_peak =
      attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
  runtime.host.put(bytes, is_peak ? Graphs::of(runtime).most_allocated_bytes : graph_bytes_in_use(runtime));
}

}  // namespace

std::span<const RuntimeCall> graph_node_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaGraphAddEmptyNode", add_node_of<empty_action>},
      {"cudaGraphAddKernelNode", add_node_of<kernel_action>},
      {"cudaGraphAddMemcpyNode", add_node_of<copy_action>},
      {"cudaGraphAddMemcpyNode1D", add_node_of<linear_copy_action>},
      {"cudaGraphAddMemcpyNodeToSymbol", add_node_of<copy_to_symbol_action>},
      {"cudaGraphAddMemcpyNodeFromSymbol", add_node_of<copy_from_symbol_action>},
      {"cudaGraphAddMemsetNode", add_node_of<memset_action>},
      {"cudaGraphAddHostNode", add_node_of<host_action>},
      {"cudaGraphAddChildGraphNode", add_node_of<child_graph_action>},
      {"cudaGraphAddEventRecordNode", add_node_of<event_record_action>},
      {"cudaGraphAddEventWaitNode", add_node_of<event_wait_action>},
      {"cudaGraphAddMemAllocNode", add_node_of<allocation_action>},
      {"cudaGraphAddMemFreeNode", add_node_of<free_action>},
      WARPGRADE_EDGE_CALL("cudaGraphAddNode", add_general_node, 3),
      {"cudaGraphKernelNodeSetParams", set_parameters<kernel_action>},
      {"cudaGraphMemcpyNodeSetParams", set_parameters<copy_action>},
      {"cudaGraphMemcpyNodeSetParams1D", set_parameters<linear_copy_action>},
      {"cudaGraphMemcpyNodeSetParamsToSymbol", set_parameters<copy_to_symbol_action>},
      {"cudaGraphMemcpyNodeSetParamsFromSymbol", set_parameters<copy_from_symbol_action>},
      {"cudaGraphMemsetNodeSetParams", set_parameters<memset_action>},
      {"cudaGraphHostNodeSetParams", set_parameters<host_action>},
      {"cudaGraphEventRecordNodeSetEvent", set_parameters<event_record_action>},
      {"cudaGraphEventWaitNodeSetEvent", set_parameters<event_wait_action>},
      {"cudaGraphNodeSetParams", set_parameters<general_action>},
      {"cudaGraphNodeGetType", serve<get_node_type>},
      {"cudaGraphKernelNodeGetParams", serve<get_kernel_parameters>},
      {"cudaGraphMemcpyNodeGetParams", serve<get_parameters<cudaGraphNodeTypeMemcpy, cudaMemcpy3DParms>>},
      {"cudaGraphMemsetNodeGetParams", serve<get_parameters<cudaGraphNodeTypeMemset, cudaMemsetParams>>},
      {"cudaGraphHostNodeGetParams", serve<get_parameters<cudaGraphNodeTypeHost, cudaHostNodeParams>>},
      {"cudaGraphChildGraphNodeGetGraph", serve<get_parameters<cudaGraphNodeTypeGraph, Word>>},
      {"cudaGraphEventRecordNodeGetEvent", serve<get_parameters<cudaGraphNodeTypeEventRecord, Word>>},
      {"cudaGraphEventWaitNodeGetEvent", serve<get_parameters<cudaGraphNodeTypeWaitEvent, Word>>},
      {"cudaGraphMemFreeNodeGetParams", serve<get_parameters<cudaGraphNodeTypeMemFree, Word>>},
      {"cudaGraphMemAllocNodeGetParams", serve<get_allocation_parameters>},
      {"cudaDeviceGetGraphMemAttribute", serve<get_graph_memory>},
      {"cudaDeviceGraphMemTrim", serve<require_device>},
  });
  return table;
}

}  // namespace warpgrade::sim
