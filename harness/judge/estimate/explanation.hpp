// Puts the model's terms into a student's words.
#pragma once

#include "evidence/estimate.hpp"
#include "judge/estimate/model.hpp"

namespace warpgrade {

// "DRAM bandwidth".
std::string describe_resource(Resource resource);

// Its `saved_ms` is left at 0.
SpeedAdvice describe_change(const WhatIf& what_if);

// Completes "It may be far off: ".
std::string_view describe_doubt(EstimateDoubt doubt);

}  // namespace warpgrade
