#include "simulator/runtime/graphs/graph.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "simulator/machine/limits.hpp"
#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {

Graphs& Graphs::of(Runtime& runtime) {
  Graphs& graphs = runtime.device.state.get<Graphs>();
  graphs.runtime_ = &runtime;
  return graphs;
}

void Graphs::reject(Word handle, std::string_view what) const {
  const auto found = destroyed_at_.find(handle);
  if (found == destroyed_at_.end()) {
    throw ApiError{cudaErrorInvalidValue, fmt::format("the {} was never created", what),
                   "Check what the call that should have made it returns."};
  }
  throw ApiError{
      cudaErrorInvalidValue,
      fmt::format("the {} was destroyed at {}", what, runtime_->device.locations.text(found->second)),
      "Destroy each graph once, after its last use."};
}

Graph& Graphs::graph(Word handle) {
  const auto found = graphs_.find(handle);
  if (found == graphs_.end()) reject(handle, "graph");
  return found->second;
}

GraphNode& Graphs::node(Word handle) {
  const auto found = nodes_.find(handle);
  require(found != nodes_.end(), "the node was never created, or has been destroyed with its graph");
  return found->second;
}

GraphNode& Graphs::node(Word handle, cudaGraphNodeType type) {
  GraphNode& found = node(handle);
  require(found.action.type == type, "the node is of another type");
  return found;
}

std::vector<Word> Graphs::read_nodes(Word of_graph, Word list, std::size_t count) {
  require(count <= graph(of_graph).nodes.size(), "there are more dependencies than the graph has nodes");
  std::vector<Word> listed(count);
  if (count > 0) runtime_->host.read(Host::not_null(list), std::as_writable_bytes(std::span(listed)));
  for (const Word handle : listed)
    require(node(handle).graph == of_graph, "a dependency is a node of another graph");
  require(std::set(listed.begin(), listed.end()).size() == count, "a dependency is listed twice");
  return listed;
}

Word Graphs::create() {
  count_nodes(1);
  const Word handle = runtime_->new_handle();
  graphs_[handle];
  return handle;
}

Word Graphs::clone(Word original, unsigned nesting) {
  limits::graph_nesting.require(nesting);
  if (graph(original).has_memory_nodes)
    throw ApiError{cudaErrorNotSupported, "a graph that allocates or frees memory cannot be copied"};
  const Word made = create();
  graph(made).nesting = nesting;
  std::map<Word, Word> copies;
  for (const Word source : graph(original).nodes) {
    NodeAction action = node(source).action;
    if (action.type == cudaGraphNodeTypeGraph) action.parameters = clone(action.handle(), nesting + 1);
    copies[source] = add_node(made, node(source).dependencies, std::move(action));
  }
  for (const auto& [source, copy] : copies) {
    node(copy).cloned_from = source;
    for (Word& dependency : node(copy).dependencies) dependency = copies.at(dependency);
  }
  return made;
}

void Graphs::destroy(Word handle) {
  for (const Word member : graph(handle).nodes) {
    const NodeAction& action = node(member).action;
    if (action.type == cudaGraphNodeTypeGraph) destroy(action.handle());
    nodes_.erase(member);
  }
  graphs_.erase(handle);
  note_destroyed(handle);
}

Word Graphs::add_node(Word to_graph, std::vector<Word> dependencies, NodeAction action) {
  Graph& owner = graph(to_graph);
  count_nodes(1);
  owner.has_memory_nodes |= action.manages_memory();
  const Word handle = owner.nodes.emplace_back(runtime_->new_handle());
  nodes_[handle] = {to_graph, std::move(action), std::move(dependencies)};
  return handle;
}

void Graphs::remove_node(Word handle) {
  const GraphNode& removed = node(handle);
  Graph& owner = graph(removed.graph);
  if (removed.action.type == cudaGraphNodeTypeGraph) destroy(removed.action.handle());
  std::erase(owner.nodes, handle);
  for (const Word other : owner.nodes) std::erase(node(other).dependencies, handle);
  nodes_.erase(handle);
}

std::vector<Word> Graphs::sorted_nodes(Word handle) {
  const std::vector<Word>& all = graph(handle).nodes;
  std::map<Word, std::size_t> unmet;
  std::multimap<Word, Word> dependents;
  std::set<Word> ready;  // a later node has a larger handle
  for (const Word member : all) {
    for (const Word dependency : node(member).dependencies) dependents.emplace(dependency, member);
    unmet[member] = node(member).dependencies.size();
    if (unmet[member] == 0) ready.insert(member);
  }
  std::vector<Word> sorted;
  while (!ready.empty()) {
    const auto [first, last] = dependents.equal_range(sorted.emplace_back(*ready.begin()));
    ready.erase(ready.begin());
    for (auto edge = first; edge != last; ++edge) {
      if (--unmet[edge->second] == 0) ready.insert(edge->second);
    }
  }
  if (sorted.size() < all.size()) {
    throw ApiError{cudaErrorInvalidValue, "the graph's edges form a cycle, so some nodes could never run",
                   "An edge goes from the node that runs first to the one that waits for it."};
  }
  return sorted;
}

void Graphs::count_nodes(std::size_t added) {
  limits::graph_nodes.require(nodes_made_ += added);
}

Region& Graphs::lend(Word owner, std::size_t bytes) {
  Region*& region = lent_[owner];
  if (region != nullptr && region->size >= bytes && !region->freed) return *region;
  if (region != nullptr && !region->freed) runtime_->release(*region);
  constexpr std::size_t least_bytes = 256;
  region = &runtime_->allocate(RegionKind::pinned, std::max(2 * bytes, least_bytes));
  region->name = "the list that CUDA has lent";
  region->owned_by_program = false;
  return *region;
}

}  // namespace warpgrade::sim
