// The flags by which `check` and `run` ask for an estimate.
#pragma once

#include "cli/subcommand.hpp"

namespace warpgrade::cli {

struct EstimateOptions {
  bool is_wanted = false;
  std::string gpu;

  // The card, or nothing if no estimate is wanted. Throws InputError if it has no description.
  std::string card() const;
};

Flag estimate_flag(EstimateOptions& options);
Flag gpu_flag(EstimateOptions& options);

}  // namespace warpgrade::cli
