// Handles a student who has several submissions in one download.
#pragma once

#include "course/intake/matching.hpp"

namespace warpgrade {

// Only times or the platform's numbers can tell which is the latest. Without them one hand-in is kept, and
// has a problem unless all have the same sources.
void withhold_competing_entries(std::vector<HandIn>& hand_ins);

}  // namespace warpgrade
