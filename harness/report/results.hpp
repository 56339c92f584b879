// Results as text: one submission's, a class's, and a student's history.
#pragma once

#include "gradebook/gradebook.hpp"
#include "report/terminal.hpp"

namespace warpgrade {

std::string render_result(const Result& result, const Sources& sources, const Palette& palette);
std::string render_class(const std::vector<Grading>& gradings, const Palette& palette);
std::string render_history(const std::vector<Grading>& gradings, const Palette& palette);

}  // namespace warpgrade
