// The mark that one attempt would give, before staff's last words on the whole task. For mark.cpp only.
#pragma once

#include "course/marks/mark.hpp"

namespace warpgrade {

using InForce = std::vector<const Adjustment*>;

// Null if there is none.
const Adjustment* latest_of(const InForce& adjustments, Action action);

// Whether its points still mean what they did, now that the task or the criterion is out of `max`.
bool fits_maximum(const Adjustment& adjustment, double max);

struct MarkingRules {
  const Record& record;
  const InForce& adjustments;
  const TaskPolicy& policy;
  Unassessed unassessed = Unassessed::stay;
  unsigned late_days = 0;  // that the task may take from the budget
};

// `blank` is the student's mark without any attempt.
Mark mark_attempt(Mark blank, const Attempt& attempt, const MarkingRules& rules);

}  // namespace warpgrade
