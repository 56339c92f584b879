// Records when the GPU was busy with a whole program's kernels and copies, with NVIDIA's CUPTI.
#pragma once

#include <string>

namespace warpgrade::gpu {

// Starts recording. When the process exits, an ActivityReport goes to the descriptor, which says why if
// there is nothing to report.
void record_activity(const std::string& library, int report_file);

}  // namespace warpgrade::gpu
