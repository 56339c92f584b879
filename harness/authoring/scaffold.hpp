// Makes a course, and a working task to edit. Nothing of the user's is ever replaced.
#pragma once

#include <vector>

#include "authoring/draft/draft.hpp"

namespace warpgrade {

// Both lists are relative to the course.
struct Scaffold {
  std::vector<fs::path> written;
  std::vector<fs::path> kept;  // they were there already
};

// Throws InputError if the bundled tasks are wanted and their package is not installed.
Scaffold make_course(const fs::path& course, bool with_bundled_tasks);

// Throws InputError if the name is unsuitable or taken.
Scaffold make_task(const fs::path& course, const std::string& name, bool whole_program);

struct DraftedTask {
  Scaffold scaffold;
  draft::Notes notes;
};

// The same from an existing assignment, whose files are copied. Nothing is written if it throws.
DraftedTask make_task_from(const fs::path& course, const draft::Request& request);

}  // namespace warpgrade
