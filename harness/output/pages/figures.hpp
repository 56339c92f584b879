// The pictures on a student's page, as coordinates for the template's SVG and bars.
#pragma once

#include "evidence/evidence.hpp"
#include "output/pages/view.hpp"

namespace warpgrade {

PageView mismatch_figure(const MismatchMap& map);
// A lane for each stream.
std::vector<PageView> timeline_lanes(const std::vector<TimelineEntry>& timeline);
// The counters that a lesson is likely about, where either has a count.
std::vector<PageView> cost_rows(const Counters& own, const Counters& reference);
// "4.1 k instructions, 32.8 k global bytes".
std::string cost_of_line(const Counters& counters);

}  // namespace warpgrade
