// The fuzz targets, which libFuzzer (./dev fuzz) and the seeded tests both feed. Each takes any bytes. A
// crash, a hang or an exception is a fault in warpgrade.
#pragma once

#include <string_view>

#include "protocol/job.hpp"

namespace warpgrade::fuzz {

// What a run leaves behind.
struct Outcome {
  SimulatorReport report;
  std::string buffer;  // the device memory that the kernels were given
};

// Loads the text, and runs its kernels in two blocks of 48 threads.
Outcome feed_ptx(std::string_view text);
// Returns how many texts it holds, or none if it is refused.
std::optional<std::size_t> feed_fat_binary(std::string_view bytes);
// Reads the bytes as a list of runtime calls, and of breaches of the protocol.
SimulatorReport feed_protocol(std::string_view bytes);

// Puts one of the text's words in the place of another. Unlike a change of bytes, that mostly leaves PTX
// readable.
std::string with_word_replaced(std::string text, std::uint32_t seed);

// The report as the trusted process would receive it.
SimulatorReport delivered(const SimulatorReport& report);

}  // namespace warpgrade::fuzz
