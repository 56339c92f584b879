// Lays out the picture of an output's wrong elements: a strip for a vector, a grid for a matrix, and
// thumbnails for an image.
#pragma once

#include "evidence/evidence.hpp"
#include "output/pages/view.hpp"

namespace warpgrade {

PageView mismatch_figure(const MismatchMap& map, const std::string& case_name);

}  // namespace warpgrade
