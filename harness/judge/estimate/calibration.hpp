// Measures a GPU of this machine with the micro-benchmarks of calibration.cu.
#pragma once

#include "judge/backends/gpu/card.hpp"

namespace warpgrade {

// "H100" for "NVIDIA H100 80GB HBM3", and "RTX4090" for "NVIDIA GeForce RTX 4090".
std::string short_card_name(const std::string& title);

// The text of a description from the figures that the micro-benchmarks print. Throws GraderFault if they do
// not make one.
std::string describe_card(const std::string& title, const std::string& figures);

// The text of the card's description. Throws GraderFault if the micro-benchmarks fail.
std::string calibrate_card(const Confinement& confinement, const Toolkit& toolkit, const Card& card);

}  // namespace warpgrade
