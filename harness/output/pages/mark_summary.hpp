// Explains a mark to its student: the score, whether it is final, the points by criterion, and staff's
// changes.
#pragma once

#include "course/marks/mark.hpp"
#include "output/pages/view.hpp"

namespace warpgrade {

PageView mark_summary(const Mark& mark, const TaskPolicy& policy);

}  // namespace warpgrade
