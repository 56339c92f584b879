// The linker's options that make a module, for warpgrade's own build and for a course's.
#pragma once

#include <string>
#include <vector>

#include "system/files.hpp"

namespace warpgrade {

// A version script that leaves only these symbols visible.
std::string exports_script(const std::vector<std::string>& symbols);

// For the host compiler. `exports` is the file that holds the version script.
std::vector<std::string> module_flags(const fs::path& host_compiler, const fs::path& exports);

// The libraries that the undefined symbols call for. The functions of the runtime and of the simulated
// libraries stay undefined, for each back end to supply its own, and any other symbol that is missing is an
// error.
std::vector<std::string> library_flags(const std::vector<std::string>& undefined,
                                       const fs::path& toolkit_libraries);

bool uses_device_runtime(const std::vector<std::string>& undefined);

}  // namespace warpgrade
