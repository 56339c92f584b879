// Texture and surface objects, and how the hardware samples a texture.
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
  std::array<std::int64_t, 3> extent = {1, 1, 1};  // the last is the depth, the layers or the cubes' faces
  Channel channel = Channel::floating;
  unsigned channel_bytes = 4;
  unsigned channels = 1;
  std::array<Addressing, 3> addressing = {Addressing::clamp, Addressing::clamp, Addressing::clamp};
  std::array<float, 4> border{};
  bool filters = false;
  bool normalises_coordinates = false;
  bool normalises_values = false;
  bool is_surface = false;
};

// Four channels, each the bits of a float or of a 32-bit integer.
using Texel = std::array<std::uint32_t, 4>;

// Outside the texture it is zero.
Texel fetch(const Texture& texture, std::int64_t index);
// The hardware samples a 1D texture as a 2D one at y = 0, which shows where a filter meets a border.
Texel sample(const Texture& texture, std::array<float, 2> coordinates, std::uint32_t layer = 0);
Texel sample_volume(const Texture& texture, std::array<float, 3> coordinates);
Texel sample_cube(const Texture& texture, std::array<float, 3> direction, std::uint32_t layer);
// One channel of each of the four texels that a linear filter would mix.
Texel gather(const Texture& texture, std::array<float, 2> coordinates, unsigned channel);

}  // namespace warpgrade::sim
