// A model of GPU as data: its sizes, and the rates and latencies that micro-benchmarks reach on it.
#pragma once

#include <string>
#include <vector>

namespace warpgrade {

struct CardDescription {
  std::string name;           // as --gpu takes it: "H100"
  std::string title;          // as the driver reports it: "NVIDIA H100 80GB HBM3"
  bool is_measured = false;   // by `calibrate`, and not taken from published figures
  bool is_validated = false;  // estimates for it have been compared with timed kernels
  unsigned architecture = 0;

  double multiprocessors = 0;
  double clock_mhz = 0;
  double dram_gb_per_s = 0;
  double pinned_gb_per_s = 0;
  double pageable_gb_per_s = 0;
  double launch_us = 0;
};

inline constexpr const char* default_card_name = "H100";

// The names of the cards that can be found.
std::vector<std::string> card_names();

// By its name in any case, or by the path of a description. Throws InputError, which lists the names.
CardDescription find_card_description(const std::string& name);

}  // namespace warpgrade
