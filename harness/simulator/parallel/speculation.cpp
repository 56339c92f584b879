#include "simulator/parallel/speculation.hpp"

#include "simulator/parallel/crew.hpp"

namespace warpgrade::sim {
namespace {

// What earlier launches of a kernel have shown.
struct KernelHabits {
  bool needs_order = false;
  WatchHints hints;
};

struct HabitsOfKernels {
  std::map<const Routine*, KernelHabits> of;
};

// Decoding changes the program, which blocks that run at once must not do. What is left undecoded here makes
// the launch run in order if it is called.
void decode_callees(Program& program, const Routine& kernel) {
  std::set<const Routine*> seen = {&kernel};
  for (std::vector<const Routine*> pending = {&kernel}; !pending.empty();) {
    const Routine& caller = *pending.back();
    pending.pop_back();
    for (const auto& [number, address] : caller.literals) {
      Function* function = program.function_at(address);
      if (function == nullptr || function->syntax->kernel) continue;
      try {
        const Routine* callee = &program.routine_of(*function);
        if (seen.insert(callee).second) pending.push_back(callee);
      } catch (const ptx::Unsupported&) {
        continue;
      }
    }
  }
}

}  // namespace

bool run_speculatively(Launch& launch) {
  constexpr unsigned most_tries = 12;
  const auto [entry, is_new] = launch.device.state.get<HabitsOfKernels>().of.try_emplace(&launch.kernel);
  KernelHabits& habits = entry->second;
  if (is_new) decode_callees(launch.device.program, launch.kernel);
  Watches watches(habits.hints);
  for (unsigned tries = 0; !habits.needs_order && tries < most_tries; ++tries) {
    const Crew::Ending ending = Crew(launch, watches).run();
    if (ending == Crew::Ending::finished) return true;
    watches.undo();
    habits.needs_order = ending == Crew::Ending::needs_order;
  }
  return false;
}

}  // namespace warpgrade::sim
