// Texture objects, and how the hardware samples them.
#pragma once

#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

struct Texture {
  // Both in the order of the runtime's enumerations.
  enum class Channel : std::uint8_t { signed_integer, unsigned_integer, floating };
  enum class Addressing : std::uint8_t { wrap, clamp, mirror, border };

  Region* region = nullptr;
  std::size_t offset = 0;
  std::size_t pitch = 0;
  std::array<std::int64_t, 2> extent = {1, 1};
  Channel channel = Channel::floating;
  unsigned channel_bytes = 4;
  unsigned channels = 1;
  std::array<Addressing, 2> addressing = {Addressing::clamp, Addressing::clamp};
  std::array<float, 4> border{};
  bool filters = false;
  bool normalises_coordinates = false;
  bool normalises_values = false;
};

// Four channels, each the bits of a float or of a 32-bit integer.
using Texel = std::array<std::uint32_t, 4>;

// Outside the texture it is zero.
Texel fetch(const Texture& texture, std::int64_t index);
// The hardware samples a 1D texture as a 2D one at y = 0, which shows where a filter meets a border.
Texel sample(const Texture& texture, std::array<float, 2> coordinates);

}  // namespace warpgrade::sim
