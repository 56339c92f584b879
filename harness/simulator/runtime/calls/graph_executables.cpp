// Instantiating graphs, and changing and launching the executable ones.
#include <cuda_runtime_api.h>

#include "simulator/runtime/graphs/capture.hpp"
#include "simulator/runtime/graphs/executable.hpp"
#include "simulator/runtime/graphs/node_actions.hpp"

namespace warpgrade::sim {
namespace {

struct Executables {
  std::map<Word, Executable> by_handle;
};

std::map<Word, Executable>& executables_of(Runtime& runtime) {
  return runtime.device.state.get<Executables>().by_handle;
}

Executable& executable_at(Runtime& runtime, Word handle) {
  const auto found = executables_of(runtime).find(handle);
  if (found == executables_of(runtime).end()) Graphs::of(runtime).reject(handle, "executable graph");
  return found->second;
}

void instantiate_graph(Runtime& runtime, HostPointer<Word> result, Word graph, Word flags) {
  Graph& source = Graphs::of(runtime).graph(graph);
  require(flags < 2 * Word{cudaGraphInstantiateFlagUseNodePriority}, "the flags are not valid");
  if (source.has_memory_nodes && executables_of(runtime).contains(source.executable)) {
    throw ApiError{cudaErrorNotSupported,
                   "a graph that allocates or frees memory can have only one executable graph at a time"};
  }
  Executable executable{instantiate_nodes(runtime, graph), flags};
  source.executable = runtime.new_handle();
  runtime.host.put(result, source.executable);
  executables_of(runtime)[source.executable] = std::move(executable);
}

void instantiate_with_parameters(Runtime& runtime, HostPointer<Word> result, Word graph,
                                 HostPointer<cudaGraphInstantiateParams> pointer) {
  cudaGraphInstantiateParams parameters = runtime.host.get(pointer);
  parameters.errNode_out = nullptr;
  parameters.result_out = cudaGraphInstantiateError;
  runtime.host.put(pointer, parameters);
  instantiate_graph(runtime, result, graph, parameters.flags);
  parameters.result_out = cudaGraphInstantiateSuccess;
  runtime.host.put(pointer, parameters);
}

// A launch that has begun goes on.
void destroy_executable(Runtime& runtime, Word handle) {
  executable_at(runtime, handle);
  executables_of(runtime).erase(handle);
  Graphs::of(runtime).note_destroyed(handle);
}

void get_executable_flags(Runtime& runtime, Word handle, HostPointer<Word> flags) {
  runtime.host.put(flags, executable_at(runtime, handle).flags & ~Word{cudaGraphInstantiateFlagUpload});
}

void upload_graph(Runtime& runtime, Word handle, StreamHandle stream) {
  executable_at(runtime, handle);
  runtime.stream(stream);
}

void launch_graph(Runtime& runtime, Word handle, StreamHandle stream) {
  Executable& executable = executable_at(runtime, handle);
  const unsigned number = runtime.stream(stream).number;
  require_uncaptured_stream(runtime, number);
  launch_executable(runtime, executable, number);
}

// Programs try an update and instantiate anew if it fails, so its failure is an answer and no finding.
Word update_executable(Runtime& runtime, Word handle, Word graph,
                       HostPointer<cudaGraphExecUpdateResultInfo> result) {
  ExecutableNodes& nodes = executable_at(runtime, handle).nodes;
  const cudaGraphExecUpdateResultInfo outcome = update_nodes(nodes, instantiate_nodes(runtime, graph));
  runtime.host.put(result, outcome);
  if (outcome.result == cudaGraphExecUpdateSuccess) return cudaSuccess;
  return runtime.last_errors[runtime.call.thread] = cudaErrorGraphExecUpdateFailure;
}

ExecutableNode& executable_node_at(Runtime& runtime, Word handle, Word node) {
  ExecutableNode* found = find_executable_node(executable_at(runtime, handle).nodes, node);
  require(found != nullptr, "the node is not one of the graph that was instantiated");
  return *found;
}

Word set_executable_node(Runtime& runtime, const Request& request, ActionReader action_in) {
  ExecutableNode& node = executable_node_at(runtime, request.words[0], request.words[1]);
  require(!node.action.manages_memory(), "a memory node cannot be changed");
  NodeAction action = action_in(runtime, request, 2);
  require(action.type == node.action.type, "the node is of another type");
  if (action.type == cudaGraphNodeTypeGraph) {
    const auto outcome = update_nodes(node.children, instantiate_nodes(runtime, action.handle()));
    require(outcome.result == cudaGraphExecUpdateSuccess, "the child graph has other nodes or edges");
  }
  node.action = std::move(action);
  return cudaSuccess;
}

template <auto action>
Word set_in_executable(Runtime& runtime, const Request& request) {
  return set_executable_node(runtime, request, read_action<action>);
}

bool& switch_of_node(Runtime& runtime, Word handle, Word node) {
  ExecutableNode& found = executable_node_at(runtime, handle, node);
  require(found.action.type <= cudaGraphNodeTypeMemset,
          "only kernel, memcpy and memset nodes can be disabled");
  return found.enabled;
}

void set_node_enabled(Runtime& runtime, Word handle, Word node, unsigned enabled) {
  switch_of_node(runtime, handle, node) = enabled != 0;
}

void get_node_enabled(Runtime& runtime, Word handle, Word node, HostPointer<unsigned> enabled) {
  runtime.host.put(enabled, switch_of_node(runtime, handle, node) ? 1 : 0);
}

}  // namespace

std::span<const RuntimeCall> graph_executable_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaGraphInstantiate", serve<instantiate_graph>},
      {"cudaGraphInstantiateWithFlags", serve<instantiate_graph>},
      {"cudaGraphInstantiateWithParams", serve<instantiate_with_parameters>},
      {"cudaGraphExecDestroy", serve<destroy_executable>},
      {"cudaGraphExecGetFlags", serve<get_executable_flags>},
      {"cudaGraphUpload", serve<upload_graph>},
      {"cudaGraphLaunch", serve<launch_graph>},
      {"cudaGraphExecUpdate", serve<update_executable>},
      {"cudaGraphExecKernelNodeSetParams", set_in_executable<kernel_action>},
      {"cudaGraphExecMemcpyNodeSetParams", set_in_executable<copy_action>},
      {"cudaGraphExecMemcpyNodeSetParams1D", set_in_executable<linear_copy_action>},
      {"cudaGraphExecMemcpyNodeSetParamsToSymbol", set_in_executable<copy_to_symbol_action>},
      {"cudaGraphExecMemcpyNodeSetParamsFromSymbol", set_in_executable<copy_from_symbol_action>},
      {"cudaGraphExecMemsetNodeSetParams", set_in_executable<memset_action>},
      {"cudaGraphExecHostNodeSetParams", set_in_executable<host_action>},
      {"cudaGraphExecChildGraphNodeSetParams", set_in_executable<child_graph_action>},
      {"cudaGraphExecEventRecordNodeSetEvent", set_in_executable<event_record_action>},
      {"cudaGraphExecEventWaitNodeSetEvent", set_in_executable<event_wait_action>},
      {"cudaGraphExecNodeSetParams", set_in_executable<general_action>},
      {"cudaGraphNodeSetEnabled", serve<set_node_enabled>},
      {"cudaGraphNodeGetEnabled", serve<get_node_enabled>},
  });
  return table;
}

}  // namespace warpgrade::sim
