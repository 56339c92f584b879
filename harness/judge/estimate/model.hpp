// The analytic model: how long a launch takes on a card, what limits it, and what would change that.
// Everything here is a pure function of its arguments.
#pragma once

#include "evidence/launch_profile.hpp"
#include "judge/estimate/card_description.hpp"

namespace warpgrade {

// Most estimates lie within this factor of the measured time. docs/performance.md has the figures.
inline constexpr double estimate_error_factor = 1.5;

enum class Bound : std::uint8_t { memory, compute, shared, atomics, latency, launch };

// The parts of a GPU that a kernel can run out of.
enum class Resource : std::uint8_t {
  dram,
  l2_cache,
  l1_cache,
  host_link,
  constant_cache,
  issue_slots,
  fp32,
  integer,
  fp64,
  special_functions,  // and conversions, and so integer division
  tensor_cores,
  shared_memory,
  global_atomics,
  shared_atomics,
  latency,  // too few warps run at once to hide it
  block_starts,
  launch_overhead,
};

Bound bound_of(Resource resource);
std::string_view name_of(Bound bound);

struct LineCost {
  std::string file;
  int line = 0;
  double ms = 0;      // its share of the launch's time
  Resource resource;  // of which it uses most
};

// What could be changed, and what `WhatIf::figure` says of the kernel as it is.
enum class Change : std::uint8_t {
  coalesce,              // the bytes that the line uses of every 32 that it loads
  coalesce_stores,       // the same, of those that it stores
  avoid_bank_conflicts,  // the passes that an access takes, for each that it needs
  spread_atomics,        // the updates that the busiest address gets
  single_precision,      // the share of the line's floating-point operations that are double
  avoid_divergence,      // the lanes that are active, of 32
  keep_in_registers,     // the bytes of local memory that the line moves
  // These concern the launch, and name no line.
  larger_blocks,    // the threads in a block
  more_blocks,      // the blocks in the grid
  raise_occupancy,  // the share of a multiprocessor's warps that are resident
};

struct WhatIf {
  Change change;
  std::string file;
  int line = 0;
  double figure = 0;
  double ms = 0;  // of the whole launch, after this one change
};

struct Roofline {
  double flops = 0;
  double dram_bytes = 0;        // or, if the data stays in the L2 cache, the bytes that the launch touches
  double peak_flops_per_s = 0;  // in the precision that most of its operations have
  double peak_bytes_per_s = 0;
};

struct LaunchEstimate {
  double ms = 0;
  Resource limit = Resource::launch_overhead;
  double occupancy = 0;  // the share of the card's warps that are resident, in a full wave or the only one
  double waves = 0;
  std::vector<LineCost> lines;   // the dearest first; they add up to `ms`, but for what starting takes
  std::vector<WhatIf> what_ifs;  // those that save a tenth or more, the best first
  Roofline roofline;
};

// The time of a launch that is repeated, so that data which fits in the L2 cache is already there.
LaunchEstimate estimate_launch(const LaunchProfile& launch, const CardDescription& card);

// A copy on the compute engine is one within the device.
double estimate_copy_ms(Engine engine, double bytes, bool is_pinned, const CardDescription& card);
double estimate_memset_ms(double bytes, const CardDescription& card);

// A call of a tuned library, such as cuBLAS. `pipeline` is fp32, fp64 or tensor.
LaunchEstimate estimate_library_call(double flops, Pipeline pipeline, double bytes,
                                     const CardDescription& card);

}  // namespace warpgrade
