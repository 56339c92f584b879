// Recognises flags, polling loops and compare-and-swap loops in a function's code. See analysis.hpp.
#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "simulator/decoder/analysis.hpp"
#include "simulator/isa/atomics.hpp"

namespace warpgrade::sim {
namespace {

// Polling loops and the way from a guess to its atomic are short.
constexpr std::size_t reach = 48;
constexpr unsigned deepest_sum = 4;
constexpr std::size_t most_derived_registers = 256;

bool compares_and_swaps(const Instruction& instruction) {
  return instruction.idiom == Idiom::swap && !replaces_value(instruction);
}

class SynchronisationFinder {
 public:
  explicit SynchronisationFinder(Routine& routine)
      : routine_(routine),
        code_(routine.code),
        literals_(routine.literals.begin(), routine.literals.end()),
        readers_(routine.register_count),
        writers_(routine.register_count) {
    for (const Instruction& instruction : code_) {
      for_each_source(instruction, [&](Register source) { readers_[source].push_back(&instruction); });
      for_each_result(instruction, [&](Register result) { writers_[result].push_back(&instruction); });
      if (compares_and_swaps(instruction)) has_compare_and_swap_ = true;
    }
  }

  void mark() {
    routine_.orders_selectively |= routine_.calls_functions;
    for (std::size_t at = 0; at < code_.size(); ++at) {
      const Instruction& instruction = code_[at];
      routine_.orders_selectively |= instruction.releases;
      if (instruction.role == Role::atomic) mark_atomic(at);
      if (instruction.role == Role::fence) mark_flag_store(at);
      if (instruction.role == Role::load && instruction.strength != Strength::atomic) mark_load(at);
    }
  }

 private:
  using Registers = std::set<Register>;

  // A sum.
  struct Address {
    std::multiset<Register> registers;
    std::uint32_t constant = 0;

    bool operator==(const Address&) const = default;
  };

  std::span<Instruction> following(std::size_t at) const {
    return std::span(code_).subspan(at + 1, std::min(code_.size() - at - 1, reach - 1));
  }

  bool is_constant(Register value) const { return writers_[root_of(value)].empty(); }

  bool is_zero(Register value) const {
    const auto literal = literals_.find(root_of(value));
    return literal != literals_.end() && literal->second == 0;
  }

  void mark_atomic(std::size_t at) {
    Instruction& atomic = code_[at];
    atomic.observes = !readers_[atomic.out[0]].empty();
    if (!atomic.observes || atomic.idiom != Idiom::none) return;
    if (is_zero(atomic.in[1]) || decides_waiting_loop(at)) {
      atomic.idiom = Idiom::poll;
    } else if (!may_decide(atomic)) {
      atomic.idiom = Idiom::slot;
    }
  }

  // Whether the result may reach a comparison, here or by way of memory or a call.
  bool may_decide(const Instruction& atomic) const {
    const Registers derived = derived_from(atomic, true);
    return derived.size() >= most_derived_registers || std::ranges::any_of(derived, [&](Register value) {
             return std::ranges::any_of(readers_[value], [&](const Instruction* reader) {
               const bool hands_on =
                   reader->role == Role::store && reader->space != Space::global && reader->in[0] != value;
               return hands_on || reader->result_type == Type::pred || reader->role > Role::barrier;
             });
           });
  }

  // The first store after a fence raises a flag, unless it looks like the work of a critical section.
  void mark_flag_store(std::size_t fence) {
    for (Instruction& next : following(fence)) {
      if (next.role == Role::atomic || next.role == Role::leave) return;
      if (next.role != Role::store) continue;
      if (next.strength == Strength::plain && is_constant(next.in[1]))
        next.strength = Strength::marked_volatile;
      const auto ends_section = [](const Instruction& later) {
        return later.role == Role::fence || later.idiom == Idiom::swap;
      };
      if (next.strength == Strength::marked_volatile &&
          std::ranges::none_of(following(next.number), ends_section))
        next.idiom = Idiom::signal;
      return;
    }
  }

  void mark_load(std::size_t at) {
    Instruction& load = code_[at];
    if (load.strength == Strength::marked_volatile && decides_waiting_loop(at)) return mark_polls(at);
    const Instruction* atomic = atomic_after(at);
    if (atomic == nullptr && !has_compare_and_swap_) return;
    const Registers derived = derived_from(load, true);
    if (is_guess(load, derived)) {
      load.idiom = Idiom::guess;
    } else if (atomic == nullptr) {
      return;
    } else if (!compares_and_swaps(*atomic) && is_used_as_data(load, *atomic)) {
      // The two are meant as one step, and `volatile` does not make them one.
      load.strength = Strength::plain;
      load.observes = false;
    } else if (load.strength == Strength::plain &&
               (compares_and_swaps(*atomic) || keeps_extreme(*atomic) || decides(load, *atomic, derived))) {
      load.idiom = Idiom::precheck;
    }
    if (load.idiom != Idiom::none) load.strength = Strength::polling;
  }

  // Whether a branch depends on the load, in a loop that reads the same address in every round.
  bool decides_waiting_loop(std::size_t load) const {
    Registers derived = {code_[load].out[0]};
    bool is_decided = false;
    for (const Instruction& next : following(load)) {
      if (std::ranges::any_of(next.in, [&](Register source) { return derived.contains(source); }))
        derived.insert(next.out[0]);
      derived.erase(no_register);
      if (next.role != Role::branch) continue;
      is_decided |= derived.contains(next.guard);
      if (next.target <= load) return is_decided && keeps_address(next.target, next.number, code_[load]);
    }
    return false;
  }

  // The compiler may put a copy of a loop's test before the loop.
  void mark_polls(std::size_t poll) {
    for (std::size_t at = poll - std::min(poll, reach); at <= poll; ++at) {
      Instruction& load = code_[at];
      if (load.role != Role::load || load.strength != Strength::marked_volatile ||
          !same_address(load, code_[poll]))
        continue;
      load.strength = Strength::polling;
      load.idiom = Idiom::poll;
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

  // The compiler makes one address in several ways: with or without a constant folded in, say.
  void add_terms(Register value, unsigned depth, Address& address) const {
    value = root_of(value);
    const auto& writers = writers_[value];
    if (const auto literal = literals_.find(value); literal != literals_.end()) {
      address.constant += literal->second;
    } else if (depth > 0 && writers.size() == 1 && is_integer_sum(*writers[0])) {
      add_terms(writers[0]->in[0], depth - 1, address);
      add_terms(writers[0]->in[1], depth - 1, address);
    } else {
      address.registers.insert(value);
    }
  }

  Address address_of(const Instruction& access) const {
    Address address{.constant = static_cast<std::uint32_t>(access.offset)};
    add_terms(access.in[0], deepest_sum, address);
    return address;
  }

  bool same_address(const Instruction& first, const Instruction& second) const {
    return address_of(first) == address_of(second);
  }

  // The atomic that is the next write to the load's address, or null.
  const Instruction* atomic_after(std::size_t load) const {
    for (const Instruction& next : following(load)) {
      if ((next.role == Role::atomic || next.role == Role::store) && same_address(code_[load], next))
        return next.role == Role::atomic ? &next : nullptr;
      if (next.role == Role::barrier) break;
    }
    return nullptr;
  }

  // The registers that arithmetic makes from the loaded value.
  Registers derived_from(const Instruction& load, bool through_conditions) const {
    Registers derived;
    std::vector<Register> pending;
    const auto add = [&](Register result) {
      if (derived.insert(result).second) pending.push_back(result);
    };
    for_each_result(load, add);
    while (!pending.empty() && derived.size() < most_derived_registers) {
      const Register value = pending.back();
      pending.pop_back();
      for (const Instruction* reader : readers_[value]) {
        if (reader->role <= Role::copy && (through_conditions || reader->result_type != Type::pred))
          for_each_result(*reader, add);
      }
    }
    return derived;
  }

  bool is_guess(const Instruction& load, const Registers& derived) const {
    return std::ranges::any_of(derived, [&](Register value) {
      return std::ranges::any_of(readers_[value], [&](const Instruction* reader) {
        return compares_and_swaps(*reader) && reader->in[1] == value && same_address(load, *reader);
      });
    });
  }

  // Whether the value is stored or makes an address. An old value does no harm to a minimum or maximum.
  bool is_used_as_data(const Instruction& load, const Instruction& atomic) const {
    return std::ranges::any_of(derived_from(load, false), [&](Register value) {
      return std::ranges::any_of(readers_[value], [&](const Instruction* reader) {
        return reader->role >= Role::load && reader->role <= Role::atomic &&
               !(reader == &atomic && keeps_extreme(atomic));
      });
    });
  }

  static bool decides(const Instruction& load, const Instruction& atomic, const Registers& derived) {
    return std::any_of(&load, &atomic + 1,
                       [&](const Instruction& next) { return derived.contains(next.guard); });
  }

  Routine& routine_;
  std::vector<Instruction>& code_;
  std::map<Register, Word> literals_;
  std::vector<std::vector<const Instruction*>> readers_;
  std::vector<std::vector<const Instruction*>> writers_;
  bool has_compare_and_swap_ = false;
};

}  // namespace

void mark_synchronising_accesses(Routine& routine) {
  SynchronisationFinder(routine).mark();
}

}  // namespace warpgrade::sim
