// The container in which nvcc embeds device code.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpgrade::ptx {

struct FatBinaryHeader {
  static constexpr std::uint32_t expected_magic = 0xBA55ED50;

  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t body_bytes;
};

// The uncompressed PTX in one or more fat binaries laid end to end. Throws Unsupported if they are malformed.
std::vector<std::string_view> extract_ptx(std::string_view bytes);

struct Cubin {
  std::string_view bytes;
  unsigned architecture = 0;
};

// The uncompressed machine code for the newest architecture that is there, if there is any. It throws alike.
Cubin extract_cubin(std::string_view bytes);

}  // namespace warpgrade::ptx
