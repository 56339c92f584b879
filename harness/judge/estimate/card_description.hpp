// A model of GPU as data: its sizes, and the rates and latencies that micro-benchmarks reach on it.
// The descriptions that come with warpgrade are in cards/, and `warpgrade calibrate` writes more.
#pragma once

#include <string>
#include <vector>

namespace warpgrade {

// Each figure has a key of its name. One with a default may be left out, as makers publish few of them.
struct CardDescription {
  std::string name;           // as --gpu takes it: "H100"
  std::string title;          // as the driver reports it: "NVIDIA H100 80GB HBM3"
  bool is_measured = false;   // by `calibrate`, and not taken from published figures
  bool is_validated = false;  // estimates for it have been compared with timed kernels
  unsigned architecture = 0;

  double multiprocessors = 0;
  double clock_mhz = 0;

  // What one multiprocessor holds.
  double resident_warps = 0;
  double resident_blocks = 0;
  double registers = 65536;
  double shared_kb = 0;
  double l1_kb = 0;  // with the shared memory, which is carved out of it

  // What one multiprocessor does in a cycle.
  double fp32_lanes = 0;
  double fp64_lanes = 0;
  double integer_lanes = 64;
  double half_lanes = 128;
  double special_lanes = 16;
  double tensor_flops = 0;  // in half precision, through wmma
  double l1_bytes = 128;    // from the L1 cache or shared memory
  double l2_bytes = 22;     // from the L2 cache, while all the others load too

  double l2_mb = 0;  // that data which every multiprocessor reads can fill
  double dram_gb_per_s = 0;
  // Shares of the rates above that other accesses reach.
  double l2_store_share = 0.5;
  double l2_atomic_share = 0.35;
  double dram_scattered_share = 0.6;

  double l1_latency_cycles = 33;
  double l2_latency_cycles = 250;
  double dram_latency_cycles = 600;
  double atomic_cycles = 1.4;  // from one update of an address to the next
  double float_atomic_cycles = 3.5;
  double block_start_cycles = 1.2;       // from one start to the next, on the whole card
  double block_turnaround_cycles = 400;  // from a block's end until another runs in its place

  double pinned_gb_per_s = 0;
  double both_ways_gb_per_s = 0;  // an upload and a download together
  double pageable_gb_per_s = 0;
  double pageable_download_gb_per_s = 0;
  double launch_us = 3;
  double copy_us = 5;
  double allocation_us = 200;  // a cudaMalloc of some megabytes, with its cudaFree
};

inline constexpr const char* default_card_name = "H100";

// The names of the cards that come with warpgrade.
std::vector<std::string> card_names();

// By its name in any case, or by the path of a description. Throws InputError, which lists the names.
CardDescription find_card_description(const std::string& name);

// Throws InputError with every mistake in the text, which is said to be that of `file`.
CardDescription parse_card_description(const std::string& text, const std::string& file);

}  // namespace warpgrade
