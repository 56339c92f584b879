// One submission's result as text.
#pragma once

#include "judge/scoring/result.hpp"
#include "output/terminal/terminal.hpp"
#include "task/task.hpp"

namespace warpgrade {

std::string render_result(const Result& result, const Sources& sources, const Palette& palette);

// "; 68% of the GPU's limit; 212 times as fast as one CPU core", as far as these are known.
std::string yardsticks_of(const TimeResult& time);

}  // namespace warpgrade
