// Runs a program as if one of its faults were fixed, so that the judge can see whether that fault is the
// cause of its wrong answers. These are the calls that the rest of the simulator makes. Unless the job has a
// fix of the right kind, each leaves things as they are.
#pragma once

#include "protocol/job.hpp"
#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

struct Device;
struct Runtime;

// Call before any code is loaded.
void install_fix(Device& device);

// The job as the fix changes its entry's buffers. The caller's buffers never grow, and the host never gets to
// read its inputs on the device, which would let it compute the answer itself.
SimulatorJob with_entry_fixed(SimulatorJob job);

bool forgives(const SimulatorJob& job, FixKind kind);
bool forgives(const SimulatorJob& job, FixKind kind, std::string_view array);

// The kind of memory that the program gets when it asks for `kind`.
RegionKind fixed_kind(const SimulatorJob& job, RegionKind kind, std::string_view array);

// The grid that a launch gets. A size that was rounded down lacks one block at most, and a guarded kernel
// does not mind one too many.
Dim3 fixed_grid(const Runtime& runtime, Dim3 grid, const Dim3& block);

// The bytes that a copy between the two addresses moves. A memset names its address twice.
std::size_t fixed_copy_size(Runtime& runtime, Word to, Word from, std::size_t size);

// Call once a kernel's writes have reached the host.
void return_host_memory(Device& device);

// The variable whose name is the string at the address, if the fix allows that. Else null.
Region* variable_named_at(Runtime& runtime, Word address);

}  // namespace warpgrade::sim
