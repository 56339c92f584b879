// One submission's result as text.
#pragma once

#include "grading/result.hpp"
#include "report/terminal.hpp"
#include "task/task.hpp"

namespace warpgrade {

std::string render_result(const Result& result, const Sources& sources, const Palette& palette);

}  // namespace warpgrade
