#include "simulator/fixes/patches.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace warpgrade::sim {
namespace {

// A decoded routine never moves, so an instruction's address identifies it.
struct WrappedInstructions {
  struct Entry {
    Instruction* instruction;
    Handler original;
  };

  std::unordered_map<const Instruction*, Entry> entries;
};

struct Patch {
  FixKind kind;
  void (*apply)(Device&, Routine&);
};

// The other kinds change only what the runtime does: see forgiveness.cpp.
constexpr auto patches = std::to_array<Patch>({
    {FixKind::guard_accesses, guard_accesses},
    {FixKind::drop_stores_of_zero, drop_stray_stores},
    {FixKind::drop_stores_of_higher_x, drop_stray_stores},
    {FixKind::drop_stores_of_higher_y, drop_stray_stores},
    {FixKind::let_kernels_use_host_memory, lend_host_memory},
    {FixKind::silence_idle_threads, silence_idle_threads},
    {FixKind::shift_reads, shift_indices},
    {FixKind::shift_writes, shift_indices},
    {FixKind::shift_accesses, shift_indices},
    {FixKind::lower_clamps, lower_clamps},
    {FixKind::split_vectors, split_vectors},
    {FixKind::keep_threads_for_barriers, keep_threads_for_barriers},
    {FixKind::zero_memory, zero_fresh_memory},
    {FixKind::zero_variables, zero_unset_variables},
    {FixKind::add_barriers, add_barriers},
    {FixKind::split_updates, add_barriers},
    {FixKind::make_updates_atomic, make_updates_atomic},
});

}  // namespace

void install_patches(Device& device) {
  const auto* patch = std::ranges::find(patches, device.job.fix->kind, &Patch::kind);
  if (patch == patches.end()) return;
  device.program.on_decoded = [&device, patch](Routine& routine) { patch->apply(device, routine); };
  device.observers.subscribe<TurnAwaited>(give_turn);
}

void wrap(Device& device, Instruction& instruction, Handler wrapper) {
  device.state.get<WrappedInstructions>().entries[&instruction] = {&instruction, instruction.run};
  instruction.run = wrapper;
}

Handler original_handler(Warp& warp, const Instruction& instruction) {
  return warp.device.state.get<WrappedInstructions>().entries.at(&instruction).original;
}

void run_as(Warp& warp, const Instruction& instruction, const Instruction& variant, Mask lanes) {
  const WrappedInstructions::Entry entry =
      warp.device.state.get<WrappedInstructions>().entries.at(&instruction);
  const Instruction saved = std::exchange(*entry.instruction, variant);
  entry.original(warp, instruction, lanes);
  *entry.instruction = saved;
}

bool accesses_memory(const Instruction& instruction) {
  return instruction.role == Role::load || instruction.role == Role::store ||
         instruction.role == Role::atomic;
}

bool is_on_fixed_line(const Device& device, LocationId location) {
  const std::vector<Place>& frames = device.locations[location].frames;
  return !frames.empty() && std::ranges::any_of(device.job.fix->places, [&](const Place& place) {
    return is_same_line(place, frames.front());
  });
}

}  // namespace warpgrade::sim
