#include "simulator/runtime/graphs/executable.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/graphs/capture.hpp"

namespace warpgrade::sim {
namespace {

cudaGraphExecUpdateResultInfo compare_nodes(const ExecutableNodes& nodes, const ExecutableNodes& wanted) {
  if (nodes.size() != wanted.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    auto* const culprit = reinterpret_cast<cudaGraphNode_t>(wanted[index].source);
    if (nodes[index].dependencies != wanted[index].dependencies)
      return {cudaGraphExecUpdateErrorTopologyChanged, culprit};
    if (nodes[index].action.type != wanted[index].action.type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, culprit};
    const cudaGraphExecUpdateResultInfo inner = compare_nodes(nodes[index].children, wanted[index].children);
    if (inner.result != cudaGraphExecUpdateSuccess) return inner;
  }
  return {cudaGraphExecUpdateSuccess};
}

void take_actions(ExecutableNodes& nodes, ExecutableNodes& wanted) {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    nodes[index].action = std::move(wanted[index].action);
    take_actions(nodes[index].children, wanted[index].children);
  }
}

// Refuses a launch that a GPU would refuse, before any of it runs.
void check_launchable(Runtime& runtime, const ExecutableNodes& nodes, bool frees_on_launch) {
  for (const ExecutableNode& node : nodes) {
    const cudaGraphNodeType type = node.action.type;
    check_launchable(runtime, node.children, frees_on_launch);
    if (type == cudaGraphNodeTypeEventRecord || type == cudaGraphNodeTypeWaitEvent)
      event_at(runtime, node.action.handle());
    if (type != cudaGraphNodeTypeMemAlloc || frees_on_launch) continue;
    const Region& region = *runtime.device.memory.nearest(node.action.handle());
    if (region.freed || !region.owned_by_program) continue;
    throw ApiError{
        cudaErrorInvalidValue,
        fmt::format("{}, which the graph allocates, has not been freed since its last launch", region.name),
        "Free it in the graph or after each launch, or instantiate the graph with "
        "cudaGraphInstantiateFlagAutoFreeOnLaunch."};
  }
}

// Returns the clock that includes all of them.
VectorClock issue_nodes(Runtime& runtime, const ExecutableNodes& nodes, const VectorClock& start,
                        unsigned stream) {
  Queue& queue = runtime.queue;
  VectorClock end = start;
  std::vector<VectorClock> ends;
  for (const ExecutableNode& node : nodes) {
    VectorClock clock = start;
    for (const std::size_t dependency : node.dependencies) clock.join(ends[dependency]);
    const NodeAction& action = node.action;
    if (action.type == cudaGraphNodeTypeGraph) {
      clock = issue_nodes(runtime, node.children, clock, stream);
    } else if (action.type == cudaGraphNodeTypeEventRecord) {
      runtime.events.at(action.handle()).point = {clock, queue.time_of({queue.host_clock()})};
      Captures::of(runtime).events.erase(action.handle());
    } else if (action.type == cudaGraphNodeTypeWaitEvent) {
      clock.join(runtime.events.at(action.handle()).point.value_or(StreamPoint{}).clock);
    } else if (action.work.run && node.enabled) {
      Operation operation = action.operation;
      operation.stream = queue.stream_free_at(clock, stream);
      operation.runs_in = in_a_graph;
      queue.wait_in_stream(operation.stream, {clock});
      clock = queue.issue(operation, action.work);
    }
    end.join(ends.emplace_back(std::move(clock)));
  }
  return end;
}

}  // namespace

ExecutableNodes instantiate_nodes(Runtime& runtime, Word graph) {
  Graphs& graphs = Graphs::of(runtime);
  const std::vector<Word> sorted = graphs.sorted_nodes(graph);
  graphs.count_nodes(sorted.size() + 1);
  std::map<Word, std::size_t> positions;
  ExecutableNodes nodes;
  for (const Word handle : sorted) {
    const GraphNode& source = graphs.node(handle);
    positions[handle] = nodes.size();
    ExecutableNode node{handle, source.action};
    for (const Word dependency : source.dependencies) node.dependencies.push_back(positions.at(dependency));
    std::ranges::sort(node.dependencies);
    if (node.action.type == cudaGraphNodeTypeGraph)
      node.children = instantiate_nodes(runtime, node.action.handle());
    nodes.push_back(std::move(node));
  }
  return nodes;
}

ExecutableNode* find_executable_node(ExecutableNodes& nodes, Word source) {
  for (ExecutableNode& node : nodes) {
    if (node.source == source) return &node;
    if (ExecutableNode* inner = find_executable_node(node.children, source)) return inner;
  }
  return nullptr;
}

cudaGraphExecUpdateResultInfo update_nodes(ExecutableNodes& nodes, ExecutableNodes wanted) {
  const cudaGraphExecUpdateResultInfo outcome = compare_nodes(nodes, wanted);
  if (outcome.result == cudaGraphExecUpdateSuccess) take_actions(nodes, wanted);
  return outcome;
}

void launch_executable(Runtime& runtime, Executable& executable, unsigned stream) {
  check_launchable(runtime, executable.nodes,
                   (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
  VectorClock start = runtime.queue.end_of(stream).clock;
  start.join(executable.last_launch);
  executable.last_launch = issue_nodes(runtime, executable.nodes, start, stream);
  runtime.queue.wait_in_stream(stream, {executable.last_launch});
}

}  // namespace warpgrade::sim
