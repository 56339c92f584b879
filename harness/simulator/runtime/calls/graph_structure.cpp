// Creating, copying and destroying graphs, and their edges.
#include <algorithm>

#include "simulator/machine/limits.hpp"
#include "simulator/runtime/calls/edge_data.hpp"
#include "simulator/runtime/graphs/capture.hpp"

namespace warpgrade::sim {
namespace {

void create_graph(Runtime& runtime, HostPointer<Word> result, unsigned flags) {
  require(flags == 0, "the flags must be 0");
  runtime.host.put(result, Graphs::of(runtime).create());
}

void require_outside_capture(Runtime& runtime, Word graph) {
  for (const auto& [stream, point] : Captures::of(runtime).streams) {
    if (point.capture->graph == graph)
      throw ApiError{cudaErrorIllegalState, "a stream is still being captured into the graph"};
  }
}

void destroy_graph(Runtime& runtime, Word graph) {
  require(Graphs::of(runtime).graph(graph).nesting == 0, "the graph belongs to a node of another graph");
  require_outside_capture(runtime, graph);
  Graphs::of(runtime).destroy(graph);
}

void clone_graph(Runtime& runtime, HostPointer<Word> result, Word graph) {
  runtime.host.put(result, Graphs::of(runtime).clone(graph, 0));
}

void find_in_clone(Runtime& runtime, HostPointer<Word> result, Word original, Word clone) {
  Graphs& graphs = Graphs::of(runtime);
  graphs.node(original);
  for (const Word node : graphs.graph(clone).nodes) {
    if (graphs.node(node).cloned_from == original) return runtime.host.put(result, node);
  }
  throw ApiError{cudaErrorInvalidValue, "the graph has no copy of the node"};
}

// Memory nodes rely on the order that their graph had when they were added.
void require_removable_parts(Runtime& runtime, Word graph) {
  if (Graphs::of(runtime).graph(graph).has_memory_nodes)
    throw ApiError{cudaErrorNotSupported,
                   "nothing can be removed from a graph that allocates or frees memory"};
}

void destroy_node(Runtime& runtime, Word node) {
  const Word graph = Graphs::of(runtime).node(node).graph;
  require_removable_parts(runtime, graph);
  require_outside_capture(runtime, graph);
  Graphs::of(runtime).remove_node(node);
}

// The count holds the room in the lists, and gets how much of it is used. Without lists, it gets the whole
// length. Room that is left over is filled with zeros.
void give_lists(Runtime& runtime, HostPointer<std::size_t> count, std::size_t length,
                const std::vector<std::pair<Word, std::vector<Word>>>& lists) {
  if (lists.front().first == 0) return runtime.host.put(count, length);
  const std::size_t room = runtime.host.get(count);
  require(room <= std::max(length, limits::graph_nodes.most), "the count is impossibly large");
  for (auto [address, words] : lists) {
    words.resize(room);
    if (address != 0) runtime.host.write(address, std::as_bytes(std::span(words)));
  }
  runtime.host.put(count, std::min(room, length));
}

void get_nodes(Runtime& runtime, Word graph, Word list, HostPointer<std::size_t> count) {
  const std::vector<Word>& nodes = Graphs::of(runtime).graph(graph).nodes;
  give_lists(runtime, count, nodes.size(), {{list, nodes}});
}

void get_root_nodes(Runtime& runtime, Word graph, Word list, HostPointer<std::size_t> count) {
  std::vector<Word> roots = Graphs::of(runtime).graph(graph).nodes;
  std::erase_if(roots, [&](Word node) { return !Graphs::of(runtime).node(node).dependencies.empty(); });
  give_lists(runtime, count, roots.size(), {{list, roots}});
}

void get_edges(Runtime& runtime, Word graph, Word from_list, Word to_list, Word edge_data,
               HostPointer<std::size_t> count) {
  std::vector<Word> from;
  std::vector<Word> to;
  for (const Word node : Graphs::of(runtime).graph(graph).nodes) {
    std::ranges::copy(Graphs::of(runtime).node(node).dependencies, std::back_inserter(from));
    to.resize(from.size(), node);
  }
  give_lists(runtime, count, from.size(), {{from_list, from}, {to_list, to}, {edge_data, {}}});
}

void get_dependencies(Runtime& runtime, Word node, Word list, Word edge_data,
                      HostPointer<std::size_t> count) {
  const std::vector<Word>& dependencies = Graphs::of(runtime).node(node).dependencies;
  give_lists(runtime, count, dependencies.size(), {{list, dependencies}, {edge_data, {}}});
}

void get_dependents(Runtime& runtime, Word node, Word list, Word edge_data, HostPointer<std::size_t> count) {
  Graphs& graphs = Graphs::of(runtime);
  std::vector<Word> dependents = graphs.graph(graphs.node(node).graph).nodes;
  std::erase_if(dependents,
                [&](Word other) { return std::ranges::count(graphs.node(other).dependencies, node) == 0; });
  give_lists(runtime, count, dependents.size(), {{list, dependents}, {edge_data, {}}});
}

template <bool adds>
void change_edges(Runtime& runtime, Word graph, Word from_list, Word to_list, Word /*edge_data*/,
                  std::size_t count) {
  Graphs& graphs = Graphs::of(runtime);
  graphs.graph(graph);
  if (!adds) require_removable_parts(runtime, graph);
  for (std::size_t index = 0; index < count; ++index) {
    const Word from = graphs.read_nodes(graph, Host::not_null(from_list) + index * sizeof(Word), 1).front();
    const Word to = graphs.read_nodes(graph, Host::not_null(to_list) + index * sizeof(Word), 1).front();
    std::vector<Word>& dependencies = graphs.node(to).dependencies;
    if (adds) {
      require(from != to, "a node cannot depend on itself");
      require(std::ranges::count(dependencies, from) == 0, "the graph has the edge already");
      dependencies.push_back(from);
    } else {
      require(std::erase(dependencies, from) > 0, "the graph has no such edge");
    }
  }
}

}  // namespace

std::span<const RuntimeCall> graph_structure_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaGraphCreate", serve<create_graph>},
      {"cudaGraphDestroy", serve<destroy_graph>},
      {"cudaGraphClone", serve<clone_graph>},
      {"cudaGraphNodeFindInClone", serve<find_in_clone>},
      {"cudaGraphDestroyNode", serve<destroy_node>},
      {"cudaGraphGetNodes", serve<get_nodes>},
      {"cudaGraphGetRootNodes", serve<get_root_nodes>},
      WARPGRADE_EDGE_CALL("cudaGraphGetEdges", get_edges, 3),
      WARPGRADE_EDGE_CALL("cudaGraphNodeGetDependencies", get_dependencies, 2),
      WARPGRADE_EDGE_CALL("cudaGraphNodeGetDependentNodes", get_dependents, 2),
      WARPGRADE_EDGE_CALL("cudaGraphAddDependencies", change_edges<true>, 3),
      WARPGRADE_EDGE_CALL("cudaGraphRemoveDependencies", change_edges<false>, 3),
  });
  return table;
}

}  // namespace warpgrade::sim
