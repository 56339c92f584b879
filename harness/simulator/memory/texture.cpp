#include "simulator/memory/texture.hpp"

#include <algorithm>
#include <cmath>

#include "simulator/isa/small_floats.hpp"
#include "simulator/memory/memory.hpp"

namespace warpgrade::sim {
namespace {

// The hardware keeps eight bits of a coordinate's fraction.
constexpr double weight_steps = 256;

std::uint32_t convert_channel(const Texture& texture, Word raw) {
  const unsigned bits = 8 * texture.channel_bytes;
  if (texture.channel == Texture::Channel::floating)
    return bits == 16 ? to_word(static_cast<float>(half_format.value_of(raw))) : raw;
  const bool is_signed = texture.channel == Texture::Channel::signed_integer;
  const Word sign = is_signed ? Word{1} << (bits - 1) : 0;
  const auto value = static_cast<std::int64_t>((raw ^ sign) - sign);
  if (!texture.normalises_values) return static_cast<std::uint32_t>(value);
  return to_word(
      std::max(-1.0F, static_cast<float>(value) / static_cast<float>(low_bits(is_signed ? bits - 1 : bits))));
}

Texel texel_at(const Texture& texture, std::int64_t x, std::int64_t y) {
  Texel texel{};
  const std::size_t start = texture.offset + y * texture.pitch + x * texture.channel_bytes * texture.channels;
  for (std::size_t channel = 0; channel < texture.channels; ++channel) {
    Word raw = 0;
    read_region(*texture.region, start + channel * texture.channel_bytes,
                {reinterpret_cast<std::byte*>(&raw), texture.channel_bytes});
    texel[channel] = convert_channel(texture, raw);
  }
  return texel;
}

// Negative for the border.
std::int64_t addressed(const Texture& texture, unsigned axis, std::int64_t index) {
  const std::int64_t extent = texture.extent[axis];
  const Texture::Addressing mode = texture.addressing[axis];
  if (mode == Texture::Addressing::border) return index >= extent ? -1 : index;
  // Wrapping and mirroring work on normalised coordinates only.
  if (mode == Texture::Addressing::clamp || !texture.normalises_coordinates)
    return std::clamp<std::int64_t>(index, 0, extent - 1);
  const std::int64_t period = mode == Texture::Addressing::wrap ? extent : 2 * extent;
  const std::int64_t within = (index % period + period) % period;
  return within < extent ? within : period - 1 - within;
}

Texel texel_near(const Texture& texture, std::int64_t x, std::int64_t y) {
  x = addressed(texture, 0, x);
  y = addressed(texture, 1, y);
  if (x >= 0 && y >= 0) return texel_at(texture, x, y);
  return std::bit_cast<Texel>(texture.border);
}

}  // namespace

Texel fetch(const Texture& texture, std::int64_t index) {
  return index >= 0 && index < texture.extent[0] ? texel_at(texture, index, 0) : Texel{};
}

Texel sample(const Texture& texture, std::array<float, 2> coordinates, std::uint32_t /*layer*/) {
  std::array<std::int64_t, 2> corner{};
  std::array<double, 2> weight{};
  for (unsigned axis = 0; axis < 2; ++axis) {
    constexpr double far = 1e12;
    double position = std::isnan(coordinates[axis]) ? 0 : std::clamp<double>(coordinates[axis], -far, far);
    if (texture.normalises_coordinates) position *= static_cast<double>(texture.extent[axis]);
    if (texture.filters) position = std::floor((position - 0.5) * weight_steps + 0.5) / weight_steps;
    corner[axis] = static_cast<std::int64_t>(std::floor(position));
    weight[axis] = position - std::floor(position);
  }
  if (!texture.filters) return texel_near(texture, corner[0], corner[1]);

  std::array<double, 4> sum{};
  for (unsigned neighbour = 0; neighbour < 4; ++neighbour) {
    const unsigned right = neighbour & 1;
    const unsigned below = neighbour >> 1;
    const double share = (right != 0 ? weight[0] : 1 - weight[0]) * (below != 0 ? weight[1] : 1 - weight[1]);
    if (share == 0) continue;
    const Texel texel = texel_near(texture, corner[0] + right, corner[1] + below);
    for (unsigned channel = 0; channel < 4; ++channel)
      sum[channel] += share * from_word<float>(texel[channel]);
  }
  Texel filtered{};
  for (unsigned channel = 0; channel < 4; ++channel)
    filtered[channel] = to_word(static_cast<float>(sum[channel]));
  return filtered;
}

}  // namespace warpgrade::sim
