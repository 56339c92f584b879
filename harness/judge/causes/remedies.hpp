// The fixes that are worth trying for each kind of fault, and how feedback words them. To add one, give it a
// FixKind, a line in the table of remedies.cpp, and its effect in simulator/fixes/.
#pragma once

#include "evidence/fix.hpp"

namespace warpgrade {

// For the findings of all cases, the likeliest first. Empty if none of them is a fault that can be forgiven.
std::vector<Fix> propose_fixes(const std::vector<Finding>& findings);

// Whether the finding is of the kind that the fix is meant to remove.
bool is_target_of(const Fix& fix, const Finding& finding);

// A shared-race or a global-race.
bool is_thread_race(FindingKind kind);

// Advice that is more exact than the checker's, which cannot know the fix. Empty if there is none.
std::string_view hint_for_fix(const Fix& fix);

// What follows "With": "a barrier after line 18". Lines of `file` go without its name.
std::string describe_fix(const Fix& fix, const std::string& file);

}  // namespace warpgrade
