// How far a simulation has come. The record lies in a file that the simulator writes and its parent reads at
// any moment, so it serves for display only.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace warpgrade {

struct ProgressRecord {
  std::atomic<std::uint64_t> launches;  // that have started
  // Of the latest launch:
  std::atomic<std::uint64_t> blocks;
  std::atomic<std::uint64_t> blocks_done;
  std::atomic<bool> is_running;
  std::array<std::atomic<char>, 48> kernel;  // ends at a zero, or fills the array
};

}  // namespace warpgrade
