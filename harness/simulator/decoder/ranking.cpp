// A weak topological order of the flow graph: strongly connected components in order, each ordered in turn
// without its header.
#include <algorithm>

#include "simulator/decoder/analysis.hpp"
#include "simulator/decoder/flow_graph.hpp"

namespace warpgrade::sim {
namespace {

using Node = FlowGraph::Node;
using Nodes = FlowGraph::Nodes;

class Ordering {
 public:
  explicit Ordering(const FlowGraph& graph) : graph_(graph), visits_(graph.successors.size()) {}

  Nodes run() {
    Nodes all(visits_.size());
    for (Node node = 0; node < all.size(); ++node) all[node] = node;
    // Each entry is a component whose first node is its header; the one to come next is at the back.
    std::vector<Nodes> pending = components(all, {0});
    Nodes order;
    while (!pending.empty()) {
      Nodes component = std::move(pending.back());
      pending.pop_back();
      const Node header = component.front();
      order.push_back(header);
      component.erase(component.begin());
      for (Nodes& inner : components(component, graph_.successors[header]))
        pending.push_back(std::move(inner));
    }
    return order;
  }

 private:
  struct Visit {
    std::uint32_t index = 0;
    std::uint32_t low = 0;
    std::uint32_t next_edge = 0;
    bool open = false;  // in the subgraph, and not yet in a component
  };

  // Tarjan's algorithm on a subgraph, without recursion. It yields components in reverse topological order.
  std::vector<Nodes> components(const Nodes& subgraph, const Nodes& roots) {
    for (const Node node : subgraph) visits_[node] = {.open = true};
    std::vector<Nodes> found;
    for (const Node root : roots) {
      if (visits_[root].open && visits_[root].index == 0) discover(root);
      while (!path_.empty()) step(found);
    }
    for (const Node node : subgraph) visits_[node].open = false;
    return found;
  }

  void discover(Node node) {
    visits_[node].index = visits_[node].low = ++visit_count_;
    path_.push_back(node);
    stack_.push_back(node);
  }

  void step(std::vector<Nodes>& found) {
    const Node node = path_.back();
    Visit& visit = visits_[node];
    if (visit.next_edge < graph_.successors[node].size()) {
      const Node next = graph_.successors[node][visit.next_edge++];
      if (!visits_[next].open) return;
      if (visits_[next].index == 0) return discover(next);
      visit.low = std::min(visit.low, visits_[next].index);
      return;
    }
    path_.pop_back();
    if (!path_.empty()) visits_[path_.back()].low = std::min(visits_[path_.back()].low, visit.low);
    if (visit.low != visit.index) return;
    const auto start = std::prev(std::find(stack_.rbegin(), stack_.rend(), node).base());
    for (const Node member : found.emplace_back(start, stack_.end())) visits_[member].open = false;
    stack_.erase(start, stack_.end());
  }

  const FlowGraph& graph_;
  std::vector<Visit> visits_;
  Nodes path_;
  Nodes stack_;
  std::uint32_t visit_count_ = 0;
};

}  // namespace

void rank_instructions(Routine& routine) {
  const FlowGraph graph(routine);
  std::uint32_t rank = 0;
  for (const Node block : Ordering(graph).run()) {
    for (Node at = graph.first_instruction[block]; at < graph.first_instruction[block + 1]; ++at)
      routine.code[at].rank = rank++;
  }
}

}  // namespace warpgrade::sim
