// Reads what nvcc, ptxas and the linker print.
#pragma once

#include "system/sandbox/sandbox.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Throws GraderFault if the tool failed for want of disk or time, or because the toolkit cannot work here.
void throw_if_machine_failed(const ProcessResult& result);

// At least one finding, under the student's own file names. `otherwise` is for a log that holds no error of a
// compiler or a linker.
std::vector<Finding> explain_failure(const ProcessResult& result, const Sources& sources,
                                     const std::string& source_root,
                                     const std::optional<Finding>& otherwise = std::nullopt);

// The messages of the errors in a wrapper's epilogue. Empty if the submission has an error of its own.
std::vector<std::string> errors_in_epilogue(const std::string& log);

// Adds each function's bytes of stack, from the output of ptxas -v. Of several compilations the least counts.
void add_stack_frames(const std::string& log, unsigned architecture, std::map<std::string, unsigned>& frames);

// By kernel symbol, from the output of ptxas -v.
std::map<std::string, KernelResources> read_kernel_resources(const std::string& log, unsigned architecture);

}  // namespace warpgrade
