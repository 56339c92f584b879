// Recognises flags, polling loops and compare-and-swap loops in a function's code. See analysis.hpp.
#include <algorithm>
#include <set>

#include "simulator/decoder/analysis.hpp"

namespace warpgrade::sim {
namespace {

// Polling loops and the way from a guess to its atomic are short.
constexpr std::size_t reach = 48;

class SynchronisationFinder {
 public:
  explicit SynchronisationFinder(Routine& routine)
      : code_(routine.code), is_read_(routine.register_count), writers_(routine.register_count) {
    for (const Instruction& instruction : code_) {
      for (const Register source : instruction.in) {
        if (source != no_register) is_read_[source] = true;
      }
      if (instruction.out[0] != no_register) writers_[instruction.out[0]].push_back(&instruction);
    }
  }

  void mark() {
    for (std::size_t at = 0; at < code_.size(); ++at) {
      Instruction& instruction = code_[at];
      if (instruction.role == Role::atomic && is_read_[instruction.out[0]]) instruction.observes = true;
      if (instruction.role == Role::fence) mark_flag_store(at);
      if (instruction.role != Role::load || instruction.strength == Strength::atomic) continue;
      const bool polls = instruction.strength == Strength::marked_volatile && decides_waiting_loop(at);
      if (polls || guesses_for_atomic(at)) instruction.strength = Strength::polling;
      if (polls) mark_first_poll(at);
    }
  }

 private:
  bool is_constant(Register value) const {
    const auto& writers = writers_[value];
    return writers.empty() ||
           (writers.size() == 1 && writers[0]->role == Role::copy && writers_[writers[0]->in[0]].empty());
  }

  void mark_flag_store(std::size_t fence) {
    for (std::size_t at = fence + 1; at < std::min(code_.size(), fence + reach); ++at) {
      Instruction& next = code_[at];
      if (next.role == Role::store && next.strength == Strength::plain && is_constant(next.in[1])) {
        next.strength = Strength::marked_volatile;
      }
      if (next.role == Role::store || next.role == Role::atomic || next.role == Role::leave) return;
    }
  }

  // Whether a branch depends on the load, in a loop that reads the same address in every round.
  bool decides_waiting_loop(std::size_t load) const {
    std::set<Register> derived = {code_[load].out[0]};
    bool decides = false;
    for (std::size_t at = load + 1; at < std::min(code_.size(), load + reach); ++at) {
      const Instruction& next = code_[at];
      if (std::ranges::any_of(next.in, [&](Register source) { return derived.contains(source); }))
        derived.insert(next.out[0]);
      derived.erase(no_register);
      if (next.role != Role::branch) continue;
      decides |= derived.contains(next.guard);
      if (next.target <= load) return decides && keeps_address(next.target, at, code_[load]);
    }
    return false;
  }

  // The compiler may put a copy of a loop's test before the loop.
  void mark_first_poll(std::size_t poll) {
    for (std::size_t at = poll - std::min(poll, reach); at < poll; ++at) {
      Instruction& earlier = code_[at];
      if (earlier.role != Role::load || earlier.strength != Strength::marked_volatile ||
          !same_address(earlier, code_[poll]))
        continue;
      earlier.strength = Strength::polling;
      earlier.observes = true;
    }
  }

  bool keeps_address(std::size_t first, std::size_t last, const Instruction& load) const {
    const auto& writers = writers_[root_of(load.in[0])];
    return std::ranges::none_of(writers, [&](const Instruction* writer) {
      return writer >= &code_[first] && writer <= &code_[last];
    });
  }

  // Looks through copies, such as the conversion of a pointer to the global space.
  Register root_of(Register value) const {
    for (std::size_t step = 0;
         step < reach && writers_[value].size() == 1 && writers_[value][0]->role == Role::copy; ++step) {
      value = writers_[value][0]->in[0];
    }
    return value;
  }

  bool same_address(const Instruction& first, const Instruction& second) const {
    return root_of(first.in[0]) == root_of(second.in[0]) && first.offset == second.offset;
  }

  bool guesses_for_atomic(std::size_t load) const {
    for (std::size_t at = load + 1; at < std::min(code_.size(), load + reach); ++at) {
      const Instruction& next = code_[at];
      if ((next.role == Role::atomic || next.role == Role::store) && same_address(code_[load], next))
        return next.role == Role::atomic;
      if (next.role == Role::barrier) return false;
    }
    return false;
  }

  std::vector<Instruction>& code_;
  std::vector<bool> is_read_;
  std::vector<std::vector<const Instruction*>> writers_;
};

}  // namespace

void mark_synchronising_accesses(Routine& routine) {
  SynchronisationFinder(routine).mark();
}

}  // namespace warpgrade::sim
