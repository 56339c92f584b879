#include "simulator/sampling/data_dependence.hpp"

#include <set>

namespace warpgrade::sim {
namespace {

struct KnownDependences {
  std::map<const Routine*, DataDependence> by_kernel;
};

bool reads_memory(const Instruction& instruction) {
  return instruction.role == Role::load || instruction.role == Role::atomic;
}

bool writes_memory(const Instruction& instruction) {
  return instruction.role == Role::store || instruction.role == Role::atomic;
}

bool may_be_global(const Instruction& instruction) {
  return instruction.space == Space::global || instruction.space == Space::generic;
}

// The backward slice from every branch and address. Shared and local memory each count as one cell.
class DecidingSlice {
 public:
  explicit DecidingSlice(const Routine& routine)
      : registers_(routine.register_count), included_(routine.code.size()) {
    for (const Instruction& instruction : routine.code) {
      include(instruction.guard);
      if (reads_memory(instruction) || writes_memory(instruction) || instruction.role > Role::barrier)
        include(instruction.in[0]);
      if (instruction.role == Role::print) spaces_.insert(Space::local);
    }
    for (bool grows = true; grows;) {
      grows = false;
      for (auto at = routine.code.rbegin(); at != routine.code.rend(); ++at) grows |= step(*at);
    }
  }

  bool includes(const Instruction& instruction) const { return included_[instruction.number]; }

 private:
  void include(Register source) {
    if (source < registers_.size()) registers_[source] = true;
  }

  bool is_read_back(const Instruction& store) const {
    if (store.space == Space::generic)
      return spaces_.contains(Space::shared) || spaces_.contains(Space::local);
    return store.space != Space::global &&
           (spaces_.contains(store.space) || spaces_.contains(Space::generic));
  }

  bool step(const Instruction& instruction) {
    const auto decides = [&](Register result) { return result < registers_.size() && registers_[result]; };
    if (includes(instruction) || !(std::ranges::any_of(instruction.out, decides) ||
                                   (writes_memory(instruction) && is_read_back(instruction))))
      return false;
    included_[instruction.number] = true;
    for (const Register source : instruction.in) include(source);
    if (reads_memory(instruction)) spaces_.insert(instruction.space);
    return true;
  }

  std::vector<bool> registers_;
  std::vector<bool> included_;
  std::set<Space> spaces_;
};

DataDependence find_dependence(const Routine& kernel) {
  const DecidingSlice slice(kernel);
  DataDependence found{std::vector<bool>(kernel.code.size()), kernel.calls_functions};
  bool has_atomics = false;
  for (const Instruction& instruction : kernel.code) {
    if (!reads_memory(instruction) || !may_be_global(instruction)) continue;
    found.deciding_reads[instruction.number] = slice.includes(instruction);
    found.reads_global = true;
    found.is_present |= slice.includes(instruction);
    found.polls |= instruction.role == Role::load && instruction.strength == Strength::polling;
    has_atomics |= instruction.role == Role::atomic;
  }
  found.polls &= !has_atomics;
  return found;
}

}  // namespace

const DataDependence& data_dependence(Device& device, const Routine& kernel) {
  const auto [known, is_new] = device.state.get<KnownDependences>().by_kernel.try_emplace(&kernel);
  if (is_new) known->second = find_dependence(kernel);
  return known->second;
}

}  // namespace warpgrade::sim
