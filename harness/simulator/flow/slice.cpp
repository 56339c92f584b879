#include "simulator/flow/slice.hpp"

#include <algorithm>

namespace warpgrade::sim {
namespace {

// The counters that say how much has run, which stay whatever it was for.
bool counts_execution(Counter counter) {
  return counter <= Counter::divergent_branches || counter == Counter::barriers;
}

bool is_branch(const Instruction& instruction) {
  return instruction.role == Role::branch || instruction.role == Role::branch_table;
}

// Both ends are included.
struct RankRange {
  std::uint32_t first;
  std::uint32_t last;

  bool holds(std::uint32_t rank) const { return rank >= first && rank <= last; }
};

// The instructions whose running a branch may decide: the smallest range of ranks that control can leave only
// at its end. Ranks put both arms of a branch, and a loop's body, before the place where the paths join.
RankRange controlled_by(const Routine& routine, const Instruction& branch) {
  RankRange range{branch.rank, branch.rank};
  const auto reach = [&](std::uint32_t target) {
    const std::uint32_t rank = routine.code[target].rank;
    range = {std::min(range.first, rank), rank > range.last ? rank - 1 : range.last};
  };
  for (std::uint32_t size = 0; size != range.last - range.first + 1;) {
    size = range.last - range.first + 1;
    for (const Instruction& at : routine.code) {
      if (!range.holds(at.rank)) continue;
      if (at.role == Role::leave) range.last = static_cast<std::uint32_t>(routine.code.size());
      if (at.role == Role::branch) reach(at.target);
      if (at.role == Role::branch_table) std::ranges::for_each(routine.branch_tables[at.target], reach);
      const bool falls_through = at.guard != no_register || !(is_branch(at) || at.role == Role::leave);
      if (falls_through && at.number + 1 < routine.code.size()) reach(at.number + 1);
    }
  }
  return range;
}

}  // namespace

LaunchSlices::LaunchSlices(const CountsByRoutine& counts, const StorageUses& uses, bool prints_answer) {
  for (const auto& [routine, of_routine] : counts) {
    const std::size_t first_register = registers_.size();
    routines_[first_register] = routine;
    registers_.resize(first_register + routine->register_count);
    for (const Instruction& instruction : routine->code) {
      const InstructionCounts& own = of_routine[instruction.number];
      if (own[static_cast<std::size_t>(Counter::instructions)] == 0) continue;
      Node& node = nodes_.emplace_back(Node{&instruction, &own, first_register});
      if (instruction.role == Role::print && prints_answer) {
        node.reads = {{Storage::Scope::local}};
        node.writes = {final_host_storage};
      }
      const auto used = uses.find(&instruction);
      if (used == uses.end()) continue;
      const std::set<Storage>& storage = used->second;
      if (instruction.role != Role::store) node.reads.assign(storage.begin(), storage.end());
      if (instruction.role == Role::store || instruction.role == Role::atomic)
        node.writes.assign(storage.begin(), storage.end());
    }
  }
  controlled_.resize(nodes_.size());
}

void LaunchSlices::extend_to_controlled(const Node& branch) {
  const RankRange range = controlled_by(*routines_.at(branch.first_register), *branch.instruction);
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    // Any other function may be called from within the range.
    const Node& node = nodes_[index];
    if (node.first_register != branch.first_register || range.holds(node.instruction->rank))
      controlled_[index] = true;
  }
}

bool LaunchSlices::step_forward(Node& node, StorageFacts& facts) {
  if (node.from_input) return false;
  const Instruction& instruction = *node.instruction;
  RegisterFacts* registers = &registers_[node.first_register];
  node.from_input = controlled_[&node - nodes_.data()];
  const bool was_controlled = node.from_input;
  for_each_source(instruction, [&](Register source) { node.from_input |= registers[source].from_input; });
  for (const Storage storage : node.reads)
    node.from_input |= facts_on(storage, facts).from_input.contains(storage);
  if (!node.from_input) return false;
  for_each_result(instruction, [&](Register result) { registers[result].from_input = true; });
  for (const Storage storage : node.writes) facts_on(storage, facts).from_input.insert(storage);
  // The range of a branch within another's range lies within that too.
  if (!was_controlled && instruction.role > Role::barrier) extend_to_controlled(node);
  return true;
}

bool LaunchSlices::step_backward(Node& node, StorageFacts& facts) {
  if (node.to_answer) return false;
  const Instruction& instruction = *node.instruction;
  RegisterFacts* registers = &registers_[node.first_register];
  // Any branch, call or return may decide whether a store runs.
  node.to_answer = reaches_answer_ && instruction.role > Role::barrier;
  for_each_result(instruction, [&](Register result) { node.to_answer |= registers[result].to_answer; });
  for (const Storage storage : node.writes)
    node.to_answer |= facts_on(storage, facts).to_answer.contains(storage);
  if (!node.to_answer) return false;
  reaches_answer_ = true;
  for_each_source(instruction, [&](Register source) { registers[source].to_answer = true; });
  for (const Storage storage : node.reads) facts_on(storage, facts).to_answer.insert(storage);
  return true;
}

void LaunchSlices::propagate(StorageFacts& facts) {
  for (bool grows = true; grows;) {
    grows = false;
    for (Node& node : nodes_) grows |= step_forward(node, facts);
    for (std::size_t index = nodes_.size(); index-- > 0;) grows |= step_backward(nodes_[index], facts);
  }
}

bool LaunchSlices::carries_input() const {
  return std::ranges::any_of(
      nodes_, [](const Node& node) { return node.from_input && node.to_answer && !node.writes.empty(); });
}

Counters LaunchSlices::count_contributing(bool needs_input) const {
  // Setting up an array is part of its use, so it is the array as a whole that the input must pass through.
  const auto storage_of = [](const Node& node) -> auto& {
    return node.reads.empty() ? node.writes : node.reads;
  };
  std::set<Storage> carrying;
  for (const Node& node : nodes_) {
    if (node.from_input && node.to_answer) carrying.insert(storage_of(node).begin(), storage_of(node).end());
  }
  const auto is_idle_array = [&](Storage storage) {
    return storage.scope == Storage::Scope::shared && !carrying.contains(storage);
  };
  Counters counters;
  for (const Node& node : nodes_) {
    // Of those without storage, only shuffles have anything to lose.
    const bool lacks_input =
        storage_of(node).empty() ? !node.from_input : std::ranges::all_of(storage_of(node), is_idle_array);
    const bool contributes = node.to_answer && !(needs_input && lacks_input);
    for (std::size_t index = 0; index < node.counts->size(); ++index) {
      if (contributes || counts_execution(all_counters[index]))
        counters[all_counters[index]] += static_cast<double>((*node.counts)[index]);
    }
  }
  return counters;
}

}  // namespace warpgrade::sim
