// What the GPU driver reports of a whole program's time on the device.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace warpgrade::gpu {

struct ActivityReport {
  enum class State : std::uint8_t { absent, recorded, failed };

  State state = State::absent;
  std::uint64_t busy_nanoseconds = 0;
  std::uint64_t kernels = 0;
  std::array<char, 200> failure{};  // CUPTI's own words
};

// The start and the end of a kernel, a copy or a memset, in nanoseconds.
using Interval = std::pair<std::uint64_t, std::uint64_t>;

// How long at least one of them lasted, so that work which overlaps counts once.
inline std::uint64_t busy_time(std::vector<Interval> intervals) {
  std::ranges::sort(intervals);
  std::uint64_t busy = 0;
  std::uint64_t reached = 0;
  for (const auto& [start, end] : intervals) {
    if (end > std::max(start, reached)) busy += end - std::max(start, reached);
    if (end > start) reached = std::max(reached, end);
  }
  return busy;
}

}  // namespace warpgrade::gpu
