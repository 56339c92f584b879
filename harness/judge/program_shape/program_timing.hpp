// Judges the times of a whole program, which are those of its kernels and copies. Nothing here touches a GPU.
#pragma once

#include "judge/backends/gpu/timing.hpp"

namespace warpgrade {

// One run, in seconds.
struct ProgramTimes {
  double device = 0;  // during which a kernel, a copy or a memset ran, as CUPTI reports from its process
  double wall = 0;    // of the whole process, by the grader's clock
  std::uint64_t kernels = 0;
};

// Each run starts a process and a context, so there are far fewer than an entry's rounds.
bool needs_another_run(const std::vector<ProgramTimes>& own, const std::vector<ProgramTimes>& reference,
                       const Expectation& expectation);

// The two lists are as long as each other, and not empty.
Timing judge_program_timing(const std::vector<ProgramTimes>& own, const std::vector<ProgramTimes>& reference,
                            const Expectation& expectation);

}  // namespace warpgrade
