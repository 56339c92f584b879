// One student's mark as text, with its attempts, gradings and adjustments.
#pragma once

#include "course/marks/history.hpp"
#include "output/terminal/terminal.hpp"

namespace warpgrade {

std::string render_history(const MarkHistory& history, const Palette& palette);

}  // namespace warpgrade
