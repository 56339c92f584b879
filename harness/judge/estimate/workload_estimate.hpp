// Adds the model's times for a run's launches and copies up into its estimate.
#pragma once

#include "evidence/workload.hpp"
#include "judge/estimate/card_description.hpp"

namespace warpgrade {

// Profiles count the machine code for this compute capability, whatever the card, so that one serves all.
inline constexpr unsigned profiled_architecture = 90;

Estimate estimate_workload(const Workload& workload, const CardDescription& card);

// Multiplies every time and every amount of work.
void scale_estimate(Estimate& estimate, double factor);

// Keeps each doubt once.
void add_doubt(std::vector<EstimateDoubt>& doubts, EstimateDoubt doubt);

}  // namespace warpgrade
