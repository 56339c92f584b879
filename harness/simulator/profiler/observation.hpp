// What the profiler's observers have seen of a launch. profiler.cpp gathers it, and line_work.cpp puts it
// together with the machine code.
#pragma once

#include <deque>

#include "simulator/machine/launch.hpp"
#include "simulator/profiler/array_use.hpp"
#include "simulator/profiler/cubin.hpp"
#include "simulator/profiler/reuse.hpp"

namespace warpgrade::sim {

struct ObservedTraffic {
  GlobalTraffic all;
  ReuseTally replayed;     // a long block is replayed only in part
  std::size_t number = 0;  // among those of the launch
};

// The accesses of one statement of PTX.
struct ObservedStatement {
  // What ptxas has made of it.
  unsigned shared_width = 0;  // with the neighbouring accesses that it has merged into this one
  bool is_merged_away = false;
  MachineRole shared_atomic = MachineRole::shared_atomic;
  bool combines_lanes = false;  // one lane makes the atomic update for all

  double shared_requests = 0;
  double shared_passes = 0;
  double shared_conflicts = 0;
  double shared_atomic_passes = 0;
  double shared_atomic_conflicts = 0;
  double constant_requests = 0;
  double constant_addresses = 0;
  std::deque<ObservedTraffic> traffic;
};

struct LaunchObservation {
  std::map<std::pair<const Routine*, std::size_t>, ObservedStatement> statements;
  std::unordered_map<const Instruction*, ObservedStatement*> by_instruction;
  std::map<const Region*, std::size_t> array_numbers;  // null stands for all stacks
  std::vector<ArrayObservation> arrays;
  std::size_t traffic_count = 0;
  std::size_t visits_replayed = 0;

  // In instructions. A block's time is that of the slowest warp from each barrier to the next.
  double blocks = 0;
  double warp_time = 0;  // summed over the blocks, of each one's average warp
  double block_time = 0;
  double longest_block = 0;
};

// The lines' work, for the blocks that ran. `spills` is the number of the array that stands for spilled
// registers.
std::vector<LineWork> work_by_line(Launch& launch, const LaunchObservation& seen,
                                   const MachineFunctions& machine, std::size_t spills);

}  // namespace warpgrade::sim
