// The nvcc and the host compilers that a course's build finds on its PATH. They run inside its sandbox.
// They compile with warpgrade's options, and link a program as a module that both back ends can load.
#pragma once

#include "judge/course_build/records.hpp"

namespace warpgrade {

// Does what `tool`, such as "nvcc" or "g++", was asked to do, and returns its exit status.
int run_wrapped_tool(const ToolSettings& settings, const std::string& tool,
                     const std::vector<std::string>& arguments);

}  // namespace warpgrade
