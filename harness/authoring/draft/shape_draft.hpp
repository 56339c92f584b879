// Drafts the part of a spec that depends on what students write.
#pragma once

#include "authoring/draft/assignment.hpp"

namespace warpgrade::draft {

struct ShapeDraft {
  std::string keys;       // YAML, from `entry` or `program` to `cases`
  std::string main_case;  // the public case that says most
  Sources support;
  std::string empty_starter;  // for an assignment that has none; empty if none can be made
};

// A function or a kernel that the grader calls. Nothing if the assignment does not have that shape.
std::optional<ShapeDraft> draft_entry(const Assignment& assignment, Notes& notes);

// A whole program, whose `main` is the student's or the course's. `submitted` is what the solution's one file
// will be called, or empty if it has several. Throws InputError if there is no `main`.
ShapeDraft draft_program(const Assignment& assignment, const std::string& submitted, Notes& notes);

// A text as a YAML scalar that may stand in a list, and a list of them.
std::string yaml_text(const std::string& text);
std::string yaml_list(const std::vector<std::string>& texts);

}  // namespace warpgrade::draft
