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

using TexelIndex = std::array<std::int64_t, 3>;

Texel texel_at(const Texture& texture, TexelIndex at) {
  Texel texel{};
  const std::size_t start = texture.offset + (at[2] * texture.extent[1] + at[1]) * texture.pitch +
                            at[0] * texture.channel_bytes * texture.channels;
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

// The texel at or before a point, and how far the point lies towards the next one along each axis.
struct Cell {
  unsigned axes;  // those beyond are layers, which have no addressing
  TexelIndex corner{};
  std::array<double, 3> weight{};
};

Cell cell_at(const Texture& texture, std::span<const float> coordinates, bool between_texels) {
  Cell cell{static_cast<unsigned>(coordinates.size())};
  for (unsigned axis = 0; axis < cell.axes; ++axis) {
    constexpr double far = 1e12;
    double position = std::isnan(coordinates[axis]) ? 0 : std::clamp<double>(coordinates[axis], -far, far);
    if (texture.normalises_coordinates) position *= static_cast<double>(texture.extent[axis]);
    if (between_texels) position = std::floor((position - 0.5) * weight_steps + 0.5) / weight_steps;
    cell.corner[axis] = static_cast<std::int64_t>(std::floor(position));
    cell.weight[axis] = position - std::floor(position);
  }
  return cell;
}

// Each bit of `neighbour` steps along one axis.
Texel texel_near(const Texture& texture, const Cell& cell, unsigned neighbour) {
  TexelIndex at = cell.corner;
  for (unsigned axis = 0; axis < cell.axes; ++axis) {
    at[axis] = addressed(texture, axis, at[axis] + (neighbour >> axis & 1));
    if (at[axis] < 0) return std::bit_cast<Texel>(texture.border);
  }
  return texel_at(texture, at);
}

Texel sample_cell(const Texture& texture, const Cell& cell) {
  if (!texture.filters) return texel_near(texture, cell, 0);
  std::array<double, 4> sum{};
  for (unsigned neighbour = 0; neighbour < 1U << cell.axes; ++neighbour) {
    double share = 1;
    for (unsigned axis = 0; axis < cell.axes; ++axis)
      share *= (neighbour >> axis & 1) != 0 ? cell.weight[axis] : 1 - cell.weight[axis];
    if (share == 0) continue;
    const Texel texel = texel_near(texture, cell, neighbour);
    for (unsigned channel = 0; channel < 4; ++channel)
      sum[channel] += share * from_word<float>(texel[channel]);
  }
  Texel filtered{};
  for (unsigned channel = 0; channel < 4; ++channel)
    filtered[channel] = to_word(static_cast<float>(sum[channel]));
  return filtered;
}

}  // namespace

Texel fetch(const Texture& texture, std::int64_t index) {
  return index >= 0 && index < texture.extent[0] ? texel_at(texture, {index, 0, 0}) : Texel{};
}

Texel sample(const Texture& texture, std::array<float, 2> coordinates, std::uint32_t layer) {
  Cell cell = cell_at(texture, coordinates, texture.filters);
  cell.corner[2] = std::min<std::int64_t>(layer, texture.extent[2] - 1);
  return sample_cell(texture, cell);
}

Texel sample_volume(const Texture& texture, std::array<float, 3> coordinates) {
  return sample_cell(texture, cell_at(texture, coordinates, texture.filters));
}

// The direction's longest component chooses the face: +x, -x, +y, -y, +z or -z.
Texel sample_cube(const Texture& texture, std::array<float, 3> direction, std::uint32_t layer) {
  const auto [x, y, z] = direction;
  const unsigned axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2
                        : std::abs(y) >= std::abs(x)                      ? 1
                                                                          : 0;
  const unsigned face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
  const std::array<std::array<float, 2>, 6> on_faces = {
      {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
  std::array<float, 2> coordinates = on_faces[face];
  for (float& coordinate : coordinates) coordinate = (coordinate / std::abs(direction[axis]) + 1) / 2;
  Texture flat = texture;
  flat.normalises_coordinates = true;
  if (!flat.filters) flat.addressing.fill(Texture::Addressing::clamp);
  const std::int64_t cube =
      std::min<std::int64_t>(layer, std::max<std::int64_t>(texture.extent[2] / 6 - 1, 0));
  return sample(flat, coordinates, 6 * cube + face);
}

Texel gather(const Texture& texture, std::array<float, 2> coordinates, unsigned channel) {
  const Cell cell = cell_at(texture, coordinates, true);
  const auto at = [&](unsigned neighbour) { return texel_near(texture, cell, neighbour)[channel]; };
  return {at(2), at(3), at(1), at(0)};
}

}  // namespace warpgrade::sim
