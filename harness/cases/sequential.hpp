// A task's sequential version: plain C++ on one core, for a GPU's time to be compared with. No points depend
// on it.
#pragma once

#include "cases/execution.hpp"

namespace warpgrade {

inline constexpr unsigned most_sequential_seconds = 60;

// Both throw InputError if it does not build, or fails through its own fault.

// Throws GraderFault if it runs out of time.
std::string sequential_answer(const Task& task, const Case& test_case, const Confinement& confinement,
                              const Toolkit& toolkit);

// It is measured once for each model of processor, and then cached. 0 if it runs out of time.
double sequential_milliseconds(const Task& task, const Case& test_case, const Confinement& confinement,
                               const Toolkit& toolkit);

}  // namespace warpgrade
