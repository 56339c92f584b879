#include "simulator/decoder/flow_graph.hpp"

namespace warpgrade::sim {
namespace {

FlowGraph::Nodes jump_targets(const Routine& routine, const Instruction& instruction) {
  if (instruction.role == Role::branch) return {instruction.target};
  if (instruction.role == Role::branch_table) return routine.branch_tables[instruction.target];
  return {};
}

}  // namespace

FlowGraph::FlowGraph(Routine& routine) {
  std::vector<Instruction>& code = routine.code;
  code.front().starts_block = true;
  for (std::size_t at = 0; at + 1 < code.size(); ++at) {
    for (const Node target : jump_targets(routine, code[at])) code[target].starts_block = true;
    if (code[at].role >= Role::barrier) code[at + 1].starts_block = true;
  }
  Nodes block_of(code.size());
  for (Node at = 0; at < code.size(); ++at) {
    if (code[at].starts_block) first_instruction.push_back(at);
    block_of[at] = first_instruction.size() - 1;
  }
  successors.resize(first_instruction.size());
  first_instruction.push_back(code.size());
  for (Node block = 0; block < successors.size(); ++block) {
    const Instruction& last = code[first_instruction[block + 1] - 1];
    for (const Node target : jump_targets(routine, last)) successors[block].push_back(block_of[target]);
    const bool always_leaves =
        last.guard == no_register && last.role > Role::barrier && last.role != Role::call;
    if (!always_leaves && block + 1 < successors.size()) successors[block].push_back(block + 1);
  }
}

}  // namespace warpgrade::sim
