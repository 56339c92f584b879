// A task's sequential version: plain C++ on one core, for a GPU's time to be compared with. No points depend
// on it.
#pragma once

#include "judge/cases/execution.hpp"

namespace warpgrade {

inline constexpr unsigned most_sequential_seconds = 60;

// Its time on the case, or 0 if it runs out of time. That is measured once for each model of processor, and
// then cached. Throws InputError if it does not build, fails, or differs from an `expected` answer.
double sequential_milliseconds(const Task& task, const Case& test_case, const Confinement& confinement,
                               const Toolkit& toolkit, std::optional<std::string_view> expected);

}  // namespace warpgrade
