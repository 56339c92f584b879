// How much memory there is to use.
#pragma once

#include <cstdint>

namespace warpgrade {

// The machine's, or the container's if that is less.
std::uint64_t machine_memory_bytes();

}  // namespace warpgrade
