// The registers that are live on entry: on some path they are read before anything has set them.
#include <utility>

#include "simulator/decoder/analysis.hpp"
#include "simulator/decoder/flow_graph.hpp"

namespace warpgrade::sim {
namespace {

// The blocks that read a register before they set it, and those that set it.
struct RegisterBlocks {
  FlowGraph::Nodes reading;
  FlowGraph::Nodes setting;
};

std::vector<RegisterBlocks> blocks_by_register(const Routine& routine, const FlowGraph& graph) {
  std::vector<RegisterBlocks> registers(routine.register_count);
  for (FlowGraph::Node block = 0; block < graph.successors.size(); ++block) {
    const auto ends_in_block = [&](const FlowGraph::Nodes& list) {
      return !list.empty() && list.back() == block;
    };
    for (auto at = graph.first_instruction[block]; at < graph.first_instruction[block + 1]; ++at) {
      const Instruction& instruction = routine.code[at];
      for_each_source(instruction, [&](Register source) {
        RegisterBlocks& own = registers[source];
        if (!ends_in_block(own.setting) && !ends_in_block(own.reading)) own.reading.push_back(block);
      });
      if (instruction.guard != no_register) continue;
      for_each_result(instruction, [&](Register result) { registers[result].setting.push_back(block); });
    }
  }
  return registers;
}

}  // namespace

void find_unset_registers(Routine& routine) {
  const FlowGraph graph(routine);
  std::vector<FlowGraph::Nodes> predecessors(graph.successors.size());
  for (FlowGraph::Node block = 0; block < predecessors.size(); ++block) {
    for (const FlowGraph::Node next : graph.successors[block]) predecessors[next].push_back(block);
  }
  std::vector<RegisterBlocks> registers = blocks_by_register(routine, graph);
  for (const auto& literal : routine.literals) registers[literal.first] = {};
  registers[routine.frame_pointer] = {};
  // For each block, the latest register for which the search has no need to enter it.
  std::vector<Register> closed(predecessors.size(), no_register);
  for (Register number = 0; number < registers.size(); ++number) {
    for (const FlowGraph::Node block : registers[number].setting) closed[block] = number;
    FlowGraph::Nodes& pending = registers[number].reading;
    while (!pending.empty() && pending.back() != 0) {
      const FlowGraph::Node block = pending.back();
      pending.pop_back();
      for (const FlowGraph::Node earlier : predecessors[block]) {
        if (std::exchange(closed[earlier], number) != number) pending.push_back(earlier);
      }
    }
    if (!pending.empty()) routine.read_before_set.push_back(number);
  }
}

}  // namespace warpgrade::sim
