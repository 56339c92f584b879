// Loads a submission's module and calls its entry, whatever the entry's signature.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/driver_failure.hpp"
#include "protocol/job.hpp"

namespace warpgrade {

// Each argument is the bits of a scalar, or an address. Returns the bits of the result.
using CallStub = std::uint64_t (*)(const std::uint64_t* arguments);

// Runs the module's static constructors. Throws GraderFault if it cannot be loaded.
CallStub load_call_stub(const std::string& module);

// Loads the module and calls its main. `arguments` ends before a null pointer, as a process's own do.
int call_main(const std::string& module, std::span<char*> arguments);

// Calls `work`, and turns a GraderFault into driver_failure_status.
// Whatever the student's code throws passes through.
int run_driver(int (*work)(std::span<char*> arguments), int count, char** arguments);

}  // namespace warpgrade
