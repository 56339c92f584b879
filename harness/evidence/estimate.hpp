// An estimate: the time that the model gives for a run on a named card, and its reasons. It is never a
// measurement, and whatever shows one says so.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpgrade {

// Why an estimate may be far off.
enum class EstimateDoubt : std::uint8_t {
  uneven_blocks,   // the sampled blocks differ so much that their mean says little
  skipped_input,   // branches or addresses depend on data that skipped blocks would have written
  waiting_blocks,  // a sampled block waited for one that was skipped
  unfinished,      // the program did not come to its end
  extrapolated,    // from smaller sizes
  implausible,     // it is less than the card needs to move the case's data
};

struct LineEstimate {
  std::string file;
  int line = 0;
  double ms = 0;
  std::string limit;  // the part of the card that it uses most, in words
};

// One change, and what it would save.
struct SpeedAdvice {
  std::string change;  // its name in JSON, such as "coalesce"
  std::string file;    // empty if it concerns the launch
  int line = 0;
  std::string observation;  // "uses 4 of every 32 bytes that it loads"
  std::string remedy;       // "coalesced"
  double saved_ms = 0;
};

// All launches of one kernel.
struct KernelEstimate {
  std::string name;
  std::uint64_t launches = 0;
  double ms = 0;
  std::string bound;  // memory, compute, shared, atomics, latency or launch
  std::string limit;  // the same more exactly, in words
  double occupancy = 0;
  double blocks = 0;
  double blocks_simulated = 0;
  // Its place under the roofline.
  double flops = 0;
  double bytes = 0;
  double peak_flops_per_s = 0;
  double peak_bytes_per_s = 0;
  std::vector<LineEstimate> lines;  // the dearest first
  std::vector<SpeedAdvice> advice;  // the best first
  std::vector<EstimateDoubt> doubts;
};

struct Estimate {
  std::string gpu;
  bool is_validated = false;  // estimates for this card have been compared with timed kernels
  double ms = 0;              // from the first operation to the last; work in different streams may overlap
  double copy_ms = 0;         // the sum over copies and memsets
  std::vector<KernelEstimate> kernels;  // in the order of their first launches
  std::vector<EstimateDoubt> doubts;    // its own and its kernels'
};

struct CaseEstimate {
  std::string case_name;
  Estimate own;
  double reference_ms = 0;    // 0 if unknown
  std::string obstacle;       // why there is no estimate; empty if there is one
  bool is_own_fault = false;  // the obstacle is an error of the submission at this size

  // 0 if unknown.
  double ratio() const { return obstacle.empty() && reference_ms > 0 ? own.ms / reference_ms : 0; }
};

}  // namespace warpgrade
