// An executable graph: a copy of a graph's nodes, which each launch issues anew.
// A node goes into a stream that adds no order to that of its edges, so a missing edge is a stream-race.
#pragma once

#include "simulator/runtime/graphs/graph.hpp"

namespace warpgrade::sim {

struct ExecutableNode {
  Word source = 0;  // the node by which the program knows it
  NodeAction action;
  std::vector<std::size_t> dependencies;  // positions before its own
  std::vector<ExecutableNode> children;   // of a child graph
  bool enabled = true;
};

using ExecutableNodes = std::vector<ExecutableNode>;

struct Executable {
  ExecutableNodes nodes;
  Word flags = 0;
  VectorClock last_launch;  // each launch waits for the one before
};

// Throws ApiError if the graph has a cycle.
ExecutableNodes instantiate_nodes(Runtime& runtime, Word graph);
// Null if there is none, also in child graphs.
ExecutableNode* find_executable_node(ExecutableNodes& nodes, Word source);

// Gives the nodes the parameters of others. If the two differ in more, it changes nothing and says how.
cudaGraphExecUpdateResultInfo update_nodes(ExecutableNodes& nodes, ExecutableNodes wanted);

void launch_executable(Runtime& runtime, Executable& executable, unsigned stream);

}  // namespace warpgrade::sim
