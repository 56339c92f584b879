// The simulated GPU. Its figures are fixed, so that no result depends on the card in the grading machine.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpgrade::sim::model {

inline constexpr unsigned multiprocessors = 40;
inline constexpr unsigned threads_per_block = 1024;
inline constexpr unsigned block_depth = 64;
inline constexpr unsigned grid_width = 0x7FFFFFFF;
inline constexpr unsigned grid_height = 65535;
inline constexpr unsigned registers_per_multiprocessor = 65536;
inline constexpr std::size_t shared_bytes_per_block = 48 << 10;
inline constexpr std::size_t constant_bytes = 64 << 10;
inline constexpr std::size_t stack_bytes = 64 << 10;
inline constexpr std::size_t default_stack_limit = 1024;
inline constexpr std::size_t default_heap_bytes = 8 << 20;
inline constexpr std::size_t printf_buffer_bytes = 1 << 20;
inline constexpr std::size_t pitch_alignment = 512;

// Rates for the timeline, each per microsecond. Nothing has a fixed latency: that would hide overlap at small
// sizes.
inline constexpr double cycles = 1500;
inline constexpr double link_bytes = 12'000;
inline constexpr double memory_bytes = 300'000;
inline constexpr double warp_instructions = cycles * multiprocessors * 4;

// What differs between compute capabilities.
struct Multiprocessor {
  unsigned threads;
  unsigned blocks;
  std::size_t shared_bytes;
  std::size_t reserved_shared_bytes;  // for each block
};

constexpr Multiprocessor multiprocessor_of(unsigned architecture) {
  switch (architecture) {
    case 70: return {2048, 32, 96 << 10, 0};
    case 80: return {2048, 32, 164 << 10, 1024};
    case 86: return {1536, 16, 100 << 10, 1024};
    case 89: return {1536, 24, 100 << 10, 1024};
    case 90: return {2048, 32, 228 << 10, 1024};
    default: return {1024, 16, 64 << 10, 0};
  }
}

}  // namespace warpgrade::sim::model
