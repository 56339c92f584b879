// Puts a race into words, with both of its sides.
#pragma once

#include "simulator/checkers/races/touch.hpp"
#include "simulator/machine/access.hpp"

namespace warpgrade::sim::races {

// An earlier access that nothing orders before one lane's.
struct Conflict {
  Hazard hazard = Hazard::race;
  const Touch& earlier;
  std::uint64_t block = 0;
  unsigned thread = 0;
  std::uint32_t bytes = 0;  // of the sector, that both touch
};

void report_race(const Access& access, unsigned lane, const Conflict& conflict);

}  // namespace warpgrade::sim::races
