// The machine's GPU, if it has one that works.
#pragma once

#include "compile/toolkit.hpp"

namespace warpgrade {

struct Card {
  std::string name;
  unsigned architecture = 0;
  unsigned compiled_architecture =
      0;  // the same, or 0 if the toolkit is too old for it and the driver must compile the PTX
  std::string bus_address;
};

struct CardSearch {
  std::optional<Card> card;
  bool has_driver = false;
  std::string obstacle;  // why there is none
};

// The first visible GPU, tried from inside the sandbox.
CardSearch find_card(const Confinement& confinement, const Toolkit& toolkit);

// A command that runs the GPU driver in the given mode.
Command gpu_driver_command(const Toolkit& toolkit, const std::vector<std::string>& arguments,
                           const fs::path& scratch);

}  // namespace warpgrade
