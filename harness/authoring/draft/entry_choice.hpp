// Finds the one function or kernel of an assignment that students write and the grader can call.
#pragma once

#include "authoring/draft/assignment.hpp"
#include "authoring/draft/call_site.hpp"

namespace warpgrade::draft {

// Null if students write several, or a whole program.
const Function* choose_entry(const Assignment& assignment);

// The solution's files first, then the course's.
std::vector<const Outline*> all_outlines(const Assignment& assignment);
std::optional<CallSite> find_call_site(const Assignment& assignment, const Function& entry);

// The course's files that the solution includes, and those that define what it calls.
Sources files_that_solution_uses(const Assignment& assignment);

}  // namespace warpgrade::draft
