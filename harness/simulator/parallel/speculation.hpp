// Runs the blocks of a launch at once, on the guess that they are independent and that no checker has
// anything to say. Blocks write memory in place, and all else that they do is committed in their order. If
// the guess fails, everything is undone and the caller runs the blocks in order. So the result is always that
// of running them in order, whatever the number of threads. One thread guesses too, as proving that there is
// no race costs less than being ready to describe one.
#pragma once

#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

// Returns true if the launch has finished, and false if nothing has happened.
bool run_speculatively(Launch& launch);

}  // namespace warpgrade::sim
