// Drafts a task from an existing assignment and its solution.
#pragma once

#include "authoring/draft/assignment.hpp"

namespace warpgrade::draft {

struct Request {
  std::string task;
  fs::path folder;
  std::vector<fs::path> solution;  // guessed if there is none; it may lie outside the folder
  bool whole_program = false;      // even if the grader could call a function
};

struct Draft {
  Sources files;  // by their names in the course
  Notes notes;
};

// It only reads. Throws InputError if the folder holds no solution, or too much.
Draft draft_task(const Request& request);

}  // namespace warpgrade::draft
