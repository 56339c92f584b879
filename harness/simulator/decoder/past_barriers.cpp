// Finds the writes of a function that none of its barriers can follow. See analysis.hpp.
#include <algorithm>

#include "simulator/decoder/analysis.hpp"

namespace warpgrade::sim {

void mark_writes_past_barriers(Routine& routine) {
  std::vector<Instruction>& code = routine.code;
  if (std::ranges::count(code, Role::barrier, &Instruction::role) == 0) return;
  std::vector<std::vector<std::uint32_t>> predecessors(code.size() + 1);
  std::vector<std::uint32_t> pending;
  for (const Instruction& instruction : code) {
    const Role role = instruction.role;
    if (role == Role::barrier || role == Role::call || role == Role::branch_table)
      pending.push_back(instruction.number);
    if (role == Role::branch) predecessors[instruction.target].push_back(instruction.number);
    if (instruction.guard != no_register || (role != Role::branch && role != Role::leave))
      predecessors[instruction.number + 1].push_back(instruction.number);
  }
  std::vector<bool> may_reach_barrier(code.size());
  while (!pending.empty()) {
    const std::uint32_t at = pending.back();
    pending.pop_back();
    if (may_reach_barrier[at]) continue;
    may_reach_barrier[at] = true;
    pending.insert(pending.end(), predecessors[at].begin(), predecessors[at].end());
  }
  for (Instruction& write : code) {
    write.past_barriers =
        (write.role == Role::store || write.role == Role::atomic) && !may_reach_barrier[write.number];
  }
}

}  // namespace warpgrade::sim
