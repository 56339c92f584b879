// What the driver for a sequential version leaves after the data in its data file.
#pragma once

#include <cstdint>

namespace warpgrade {

struct HostReport {
  bool returned = false;  // from every call
  double seconds = 0;     // of processor time, for the quickest call
  std::uint64_t return_bits = 0;
};

}  // namespace warpgrade
