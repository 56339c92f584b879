// Which instructions of a launch depend on the input, and on which the answer depends: a forward and a
// backward program slice. Both ignore the order of instructions and follow addresses and branches as well as
// values, so they err only towards including an instruction, and honest work is never called a decoy.
#pragma once

#include "simulator/flow/storage.hpp"

namespace warpgrade::sim {

// What has been found so far of the storage that outlasts launches.
struct StorageFacts {
  std::set<Storage> from_input;
  std::set<Storage> to_answer;

  std::size_t size() const { return from_input.size() + to_answer.size(); }
};

class LaunchSlices {
 public:
  // Only instructions with a count have run. What the kernel prints goes to `final_host_storage` with
  // `prints_answer`.
  LaunchSlices(const CountsByRoutine& counts, const StorageUses& uses, bool prints_answer);

  // Extends both slices, and the facts, as far as this launch allows. Call it again when the facts have
  // grown.
  void propagate(StorageFacts& facts);

  // It writes something on which the answer depends.
  bool reaches_answer() const { return reaches_answer_; }
  // Some access in it both depends on the input and leads to the answer.
  bool carries_input() const;

  // The instructions' counts, less the accesses and shuffles that do not lead to the answer. With
  // `needs_input`, also less the shuffles and shared arrays through which no input passes.
  Counters count_contributing(bool needs_input) const;

 private:
  struct RegisterFacts {
    bool from_input = false;
    bool to_answer = false;
  };
  struct Node {
    const Instruction* instruction;
    const InstructionCounts* counts;
    std::size_t first_register;  // of its routine, in `registers_`
    std::vector<Storage> reads;
    std::vector<Storage> writes;
    bool from_input = false;
    bool to_answer = false;
  };

  bool step_forward(Node& node, StorageFacts& facts);
  bool step_backward(Node& node, StorageFacts& facts);
  void extend_to_controlled(const Node& branch);
  StorageFacts& facts_on(Storage storage, StorageFacts& lasting) {
    return storage.outlasts_launch() ? lasting : own_;
  }

  std::vector<Node> nodes_;
  std::vector<RegisterFacts> registers_;
  std::map<std::size_t, const Routine*> routines_;  // by first register
  std::vector<bool> controlled_;                    // for each node: the input decides whether it runs
  StorageFacts own_;                                // on shared and local memory
  bool reaches_answer_ = false;
};

}  // namespace warpgrade::sim
