// A slow model of races: a full vector clock for every thread, and a comparison of every pair of accesses.
// It runs a kernel that is a list of steps, each of which some threads take.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

namespace warpgrade::testing::race_model {

inline constexpr unsigned blocks = 2;
inline constexpr unsigned block_threads = 96;
inline constexpr unsigned threads = blocks * block_threads;
inline constexpr unsigned data_bytes = 1024;  // the flags follow them, one for each step

// These lanes of these warps, which are numbered across the grid.
struct Threads {
  std::uint32_t warps = 0x3F;
  std::uint32_t lanes = ~0U;

  bool has(unsigned thread) const { return ((warps >> (thread / 32)) & (lanes >> (thread % 32)) & 1) != 0; }
};

enum class Action : std::uint8_t {
  load,
  store,
  update,
  barrier,
  named_barrier,
  syncwarp,
  fence,
  signal,
  wait
};
// `ordering` releases in a signal and acquires in a wait. `legacy` is a volatile wait.
enum class Semantics : std::uint8_t { relaxed, ordering, legacy };

struct Step {
  Action action = Action::barrier;
  Threads by;
  bool block_scope = false;
  Semantics semantics = Semantics::relaxed;
  unsigned signal = 0;         // the step that a wait waits for, until all of its threads have taken it
  std::uint32_t arriving = 0;  // those warps at a named barrier that do not wait

  bool shared = false;
  unsigned width = 4;
  unsigned period = 32;  // threads this far apart have the same offset
  unsigned stride = 1;
  unsigned shift = 0;

  unsigned offset(unsigned thread) const { return width * (thread % period * stride + shift) % data_bytes; }
};

// `strict` is PTX's memory model. `customary` adds what simulator/checkers/races/handoffs.hpp lets pass.
enum class Rules : std::uint8_t { strict, customary };

// The pairs of steps that race, the earlier first.
std::set<std::pair<unsigned, unsigned>> racing_steps(const std::vector<Step>& steps, Rules rules);

}  // namespace warpgrade::testing::race_model
