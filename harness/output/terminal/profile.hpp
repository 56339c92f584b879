// A run's counters, for each kernel and each line, and its timeline, as text.
#pragma once

#include "evidence/counters.hpp"
#include "output/terminal/terminal.hpp"
#include "task/task.hpp"

namespace warpgrade {

std::string render_profile(const Profile& profile, const Sources& sources, const Palette& palette);

}  // namespace warpgrade
