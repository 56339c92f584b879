// Puts the simulator's counters into words for a student's page.
#pragma once

#include "evidence/counters.hpp"
#include "output/pages/view.hpp"

namespace warpgrade {

// A row for each counter that a lesson is likely about, where the submission or the reference has a count.
std::vector<PageView> cost_rows(const Counters& own, const Counters& reference);
// "4096 instr. · 32.8 k global B", for the margin beside a line of source.
std::string cost_of_line(const Counters& counters);

}  // namespace warpgrade
