// How a kernel's work depends on what memory holds. The analysis ignores the order of instructions, so it
// errs only towards finding a dependence.
#pragma once

#include "simulator/machine/device.hpp"

namespace warpgrade::sim {

struct DataDependence {
  // By instruction: it reads global memory, and the value may reach a branch, an address or printf.
  std::vector<bool> deciding_reads;
  bool is_present = false;  // there is such a read, or a call that may hide one
  bool reads_global = false;
  bool polls = false;  // it waits for flags in global memory, and hands out no work with atomics
};

// It is worked out once for each kernel.
const DataDependence& data_dependence(Device& device, const Routine& kernel);

}  // namespace warpgrade::sim
