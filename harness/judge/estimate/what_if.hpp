// What a launch would take after one change to its code: the profile is edited, and the model asked again.
#pragma once

#include "judge/estimate/model.hpp"

namespace warpgrade {

// `ms` is the launch's time as it is, and `dearest` are the numbers of the lines that are worth trying.
std::vector<WhatIf> find_what_ifs(const LaunchProfile& launch, const CardDescription& card, double ms,
                                  const std::vector<std::size_t>& dearest);

}  // namespace warpgrade
