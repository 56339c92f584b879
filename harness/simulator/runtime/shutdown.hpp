// The end of the runtime. The real one shuts down in an exit handler that the program's first call registers,
// so the destructors of all static objects older than that call come too late.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

// Whether the function goes on as before.
bool outlives_runtime(std::string_view call);

// Reports the current call, and returns its error.
cudaError_t refuse_after_shutdown(Runtime& runtime, const Request& request);

}  // namespace warpgrade::sim
