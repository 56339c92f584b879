// The part of the file system that a sandbox sees, and the two ways of enforcing it.
#pragma once

#include "system/sandbox/sandbox.hpp"

namespace warpgrade {

struct View {
  std::vector<fs::path> system;    // readable, but for the secrets
  std::vector<fs::path> secrets;   // those that lie inside `system`
  std::vector<fs::path> readable;  // readable, wherever they lie
  std::vector<fs::path> devices;
  fs::path scratch;
  bool uses_gpu = false;
};

View view_for(const Confinement& confinement, const Command& command);

// Bubblewrap's path and options, to put before the command. `filter` holds the seccomp program.
std::vector<std::string> bubblewrap_arguments(const View& view, int filter);

// The rights that Landlock is to control: all that the kernel knows, or those of the first ABI.
std::uint64_t landlock_rights(Isolation isolation);

// Throws GraderFault if the kernel has no Landlock.
Descriptor landlock_ruleset(const View& view, std::uint64_t rights);

// NVIDIA's driver names its threads by writing under /proc/self. Call this in the new process; it does not
// allocate.
void allow_own_threads(int ruleset, std::uint64_t rights);

}  // namespace warpgrade
