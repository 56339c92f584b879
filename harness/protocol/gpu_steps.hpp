// What the trusted process and a GPU driver say to each other.
#pragma once

#include <array>
#include <cstdint>

namespace warpgrade::gpu {

enum class Step : std::uint64_t {
  allocate,  // buffers for the EntryCall that follows
  fill,  // inputs from the data file, and garbage everywhere else; then a little work, to time the device's
         // response
  call,  // the entry, and wait for the whole device; none of its module runs before the first of these
  collect,  // wait for the device again, then outputs into the data file
};

struct StepRequest {
  Step step = Step::call;
  std::uint64_t payload_bytes = 0;
};

struct StepReply {
  std::int32_t error = 0;          // of the driver's own calls, which is where a kernel's fault shows
  std::int32_t ignored_error = 0;  // the last one that the entry's calls left behind
  std::array<char, 96> error_name{};
  double seconds = 0;
  std::uint64_t return_bits = 0;
};

}  // namespace warpgrade::gpu
