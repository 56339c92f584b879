// The checkers: observers of the machine's events that report findings or count work. To add one,
//  1. write checkers/NAME.cpp, with a function for each event of machine/events.hpp that it needs, and a
//     subscribe_NAME(Observers&) that subscribes them (barriers.cpp is a short example);
//  2. add CHECKER(NAME) to checker_list.inc;
//  3. add a faulty scenario and its correct twin to a file in tests/simulator/checkers/programs/.
// A checker keeps its state in the `state` of a warp, block, launch or the device
// (machine/observer_state.hpp), and reports with Warp::report() or, if its message is costly to build, with
// FindingLog::report().
#pragma once

#include "simulator/machine/access.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {

#define CHECKER(name) void subscribe_##name(Observers& observers);
#include "simulator/checkers/checker_list.inc"
#undef CHECKER

inline void subscribe_checkers(Observers& observers) {
#define CHECKER(name) subscribe_##name(observers);
#include "simulator/checkers/checker_list.inc"
#undef CHECKER
}

}  // namespace warpgrade::sim
