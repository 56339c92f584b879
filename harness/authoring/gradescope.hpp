// A Gradescope autograder: the files of its zip, and a result as its results.json.
#pragma once

#include "authoring/make_kit.hpp"
#include "judge/scoring/result.hpp"

namespace warpgrade {

struct Autograder {
  Sources files;
  std::vector<std::string> too_large;  // fallback cases that are left out
};

// Its kit has the hidden cases and no reference. Throws InputError if a case that always runs would not fit
// the container.
Autograder make_autograder(const KitMaker& maker, unsigned container_mb);

// Leaves out extra credit, and criteria that need a GPU or a person.
double autograder_points(const Task& task);

// Students see no detail of a hidden case; staff see all of it.
std::string gradescope_results(const Task& task, const Result& result, const Sources& sources);
// For an upload that holds nothing to grade.
std::string gradescope_refusal(const std::string& cause);

}  // namespace warpgrade
