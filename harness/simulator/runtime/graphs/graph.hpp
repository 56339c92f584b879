// Graphs: nodes that hold work for later, and the edges that order it.
#pragma once

#include <variant>

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

struct KernelParameters {
  Word stub = 0;
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes = 0;
  const Routine* routine = nullptr;
  std::vector<std::byte> arguments;
};

// What the program may ask of a node. The word is an event, a child graph or an allocation's address. A
// library's work has nothing to show.
using NodeParameters = std::variant<std::monostate, KernelParameters, cudaMemcpy3DParms, cudaMemsetParams,
                                    cudaHostNodeParams, Word>;

// What a node does.
struct NodeAction {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  NodeParameters parameters;
  Operation operation;
  Work work;  // it has nothing to run in a node that only orders others

  Word handle() const { return std::get<Word>(parameters); }
  bool manages_memory() const {
    return type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree;
  }
};

struct GraphNode {
  Word graph = 0;
  NodeAction action;
  std::vector<Word> dependencies;
  Word cloned_from = 0;
};

struct Graph {
  std::vector<Word> nodes;  // in the order in which they were added
  unsigned nesting = 0;     // how many graphs it is inside of
  bool has_memory_nodes = false;
  Word executable = 0;  // the latest that was made from it
};

// All graphs of a run. They live in the device's `state`.
class Graphs {
 public:
  static Graphs& of(Runtime& runtime);

  // These throw ApiError if there is no such thing.
  Graph& graph(Word handle);
  GraphNode& node(Word handle);
  GraphNode& node(Word handle, cudaGraphNodeType type);
  // Reads a list of different nodes of the graph from the program.
  std::vector<Word> read_nodes(Word of_graph, Word list, std::size_t count);

  Word create();
  Word clone(Word original, unsigned nesting);
  void destroy(Word handle);
  Word add_node(Word to_graph, std::vector<Word> dependencies, NodeAction action);
  void remove_node(Word handle);
  // Every node comes after those that it depends on, and otherwise in the order in which they were added.
  // Throws ApiError if the edges form a cycle.
  std::vector<Word> sorted_nodes(Word handle);

  // Counts against the limit on nodes.
  void count_nodes(std::size_t added);
  // For the message when a destroyed graph or executable graph is used.
  void note_destroyed(Word handle) { destroyed_at_[handle] = runtime_->call.location; }
  [[noreturn]] void reject(Word handle, std::string_view what) const;

  // Memory that the program can read, for a list that a call lends it. It lasts until the owner asks again.
  Region& lend(Word owner, std::size_t bytes);

  std::set<Region*> allocations;  // of memory nodes
  std::size_t most_allocated_bytes = 0;

 private:
  Runtime* runtime_ = nullptr;
  std::map<Word, Graph> graphs_;
  std::map<Word, GraphNode> nodes_;
  std::map<Word, LocationId> destroyed_at_;
  std::map<Word, Region*> lent_;
  std::size_t nodes_made_ = 0;
};

}  // namespace warpgrade::sim
