// One run of the compiler and the linker, without the cache.
#pragma once

#include "judge/compile/build.hpp"

namespace warpgrade {

std::vector<std::string> compiler_flags(const BuildRequest& request);

// The module is left in `scratch`. Throws GraderFault where the machine, not the source, is at fault.
Build compile_in(const fs::path& scratch, const Toolkit& toolkit, const Confinement& confinement,
                 const BuildRequest& request);

}  // namespace warpgrade
