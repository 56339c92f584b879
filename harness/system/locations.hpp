// Where warpgrade's own programs and its cache are on this machine.
#pragma once

#include "system/files.hpp"

namespace warpgrade {

// libexec/warpgrade beside the running program's folder: the simulator, the drivers, and any bundled
// libraries.
fs::path helper_folder();
// Throws GraderFault if the helper is not there.
fs::path helper_program(std::string_view name);
// The command that those helpers are installed with.
fs::path warpgrade_program();

// $XDG_CACHE_HOME/warpgrade/SECTION, created on demand and private to the user.
fs::path cache_folder(std::string_view section);

}  // namespace warpgrade
