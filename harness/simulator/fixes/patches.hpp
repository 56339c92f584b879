// Forgives a fault in device code by replacing the handlers of some decoded instructions. A run without a fix
// has nothing replaced, so it pays nothing for this.
#pragma once

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

// Has each function patched for the job's fix as soon as it is decoded.
void install_patches(Device& device);

// Makes the instruction run `wrapper`, which reaches the handler that it replaces through original_handler().
void wrap(Device& device, Instruction& instruction, Handler wrapper);
Handler original_handler(Warp& warp, const Instruction& instruction);

// Runs the original handler with the instruction changed into `variant` for that long. Observers know an
// instruction by its address, so they must not be shown a copy.
void run_as(Warp& warp, const Instruction& instruction, const Instruction& variant, Mask lanes);

// A load, store or atomic.
bool accesses_memory(const Instruction& instruction);
// Whether the location is one of the lines that the fix is about.
bool is_on_fixed_line(const Device& device, LocationId location);

// stray_accesses.cpp
void guard_accesses(Device& device, Routine& routine);
Instruction element_of_vector(const Instruction& vector, unsigned element);
Mask lanes_in_bounds(Warp& warp, const Instruction& access, Mask lanes);
// What guard_accesses() makes each access run.
void run_guarded(Warp& warp, const Instruction& access, Mask lanes);
void shift_indices(Device& device, Routine& routine);
void split_vectors(Device& device, Routine& routine);
void drop_stray_stores(Device& device, Routine& routine);
void lend_host_memory(Device& device, Routine& routine);

// clamps.cpp
void lower_clamps(Device& device, Routine& routine);

// unaligned_tiles.cpp
void allow_unaligned_tiles(Device& device, Routine& routine);

// stray_values.cpp
void drop_writes_of_stray_values(Device& device, Routine& routine);

// idle_threads.cpp
// If the fix names arrays, a thread is idle only for the values that it reads outside them, and goes on with
// its other work. Otherwise it stores no result at all after a stray read.
void silence_idle_threads(Device& device, Routine& routine);
void keep_threads_for_barriers(Device& device, Routine& routine);

// zeros.cpp
void zero_fresh_memory(Device& device, Routine& routine);
void zero_unset_variables(Device& device, Routine& routine);

// lockstep.cpp
void add_barriers(Device& device, Routine& routine);
void give_turn(const TurnAwaited& event);

// atomic_updates.cpp
void make_updates_atomic(Device& device, Routine& routine);

}  // namespace warpgrade::sim
