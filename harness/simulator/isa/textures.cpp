// Fetches through texture objects.
#include "simulator/isa/lanewise.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

// In the order of their modifiers below. The gathers follow, one for each channel.
enum TextureGeometry : std::uint8_t {
  on_line,
  on_plane,
  in_volume,
  on_cube,
  on_lines,
  on_planes,
  on_cubes,
  gathered
};

// `in` holds the handle, three coordinates of `type`, and the layer.
Texel read_texel(const Texture& texture, Warp& warp, In in, unsigned lane) {
  if (in.type != Type::f32) return fetch(texture, from_word<std::int32_t>(warp[in.in[1]][lane]));
  const auto [x, y, z] =
      std::array{from_word<float>(warp[in.in[1]][lane]), from_word<float>(warp[in.in[2]][lane]),
                 from_word<float>(warp[in.in[3]][lane])};
  const auto layer = from_word<std::uint32_t>(warp[in.in[4]][lane]);
  if (in.variant >= gathered) return gather(texture, {x, y}, in.variant - gathered);
  if (in.variant == in_volume) return sample_volume(texture, {x, y, z});
  if (in.variant == on_cube || in.variant == on_cubes) return sample_cube(texture, {x, y, z}, layer);
  // Unlike a plain 1D texture, a layer is sampled along its middle.
  return sample(texture, {x, in.variant == on_lines ? 0.5F : y}, layer);
}

void run_texture(Warp& warp, In in, Mask lanes) {
  const Region* region = nullptr;
  Mask fetched = 0;  // from that region
  for (const unsigned lane : EachLane(lanes)) {
    const auto found = warp.device.textures.find(warp[in.in[0]][lane]);
    if (found == warp.device.textures.end() || found->second.is_surface || found->second.region->freed) {
      warp.require_order();
      warp.report(in, lane,
                  {FindingKind::use_after_free,
                   "fetch through a texture object that does not exist, or whose memory was freed",
                   "Create it with cudaCreateTextureObject, and keep it and its memory until the kernel has "
                   "been issued."});
      warp.device.fault = DeviceFault::illegal_address;
      throw KernelAborted{};
    }
    if (region != found->second.region && fetched != 0)
      warp.device.observers.notify(TextureFetch{{warp, in, std::exchange(fetched, 0)}, *region});
    region = found->second.region;
    fetched |= lane_bit(lane);
    const Texel texel = read_texel(found->second, warp, in, lane);
    for (unsigned channel = 0; channel < texel.size(); ++channel)
      warp[in.out[channel]][lane] = texel[channel];
  }
  if (region != nullptr) warp.device.observers.notify(TextureFetch{{warp, in, fetched}, *region});
  for (const Register result : in.out) propagate(warp, in, result, lanes, 5);
}

void decode_texture(Decoder& decoder) {
  const std::uint8_t geometry = decoder.require({"1d", "2d", "3d", "cube", "a1d", "a2d", "acube"});
  const bool gathers = decoder.opcode() == "tld4";
  if (gathers && geometry != on_plane) decoder.reject();
  decoder->variant = gathers ? gathered + decoder.require({"r", "g", "b", "a"}) : geometry;
  const std::size_t axes = std::array{1, 2, 3, 3, 1, 2, 3}[geometry];
  const std::size_t first = geometry >= on_lines ? 1 : 0;
  decoder.require({"v4"});
  const bool gives_words = ptx::bytes_of(decoder.take_type()) == 4;
  const Type coordinate_type = decoder.set_type();
  const auto targets = Decoder::elements(decoder.operand(0));
  const auto& address = decoder.operand(1).parts;
  if (!gives_words || decoder.operand_count() != 2 || targets.size() != 4 || address.size() != 2)
    decoder.reject();
  const auto coordinates = Decoder::elements(address[1]);
  if (coordinates.size() < first + axes || (geometry != on_line && coordinate_type != Type::f32))
    decoder.reject();
  for (std::size_t channel = 0; channel < 4; ++channel)
    decoder->out[channel] = decoder.target(targets[channel]);
  decoder->in[0] = decoder.source(address[0], Type::u64);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    decoder->in[1 + axis] =
        axis < axes ? decoder.source(coordinates[first + axis], coordinate_type) : decoder.literal(0);
  }
  decoder->in[4] = first == 1 ? decoder.source(coordinates[0], Type::u32) : decoder.literal(0);
  decoder->run = run_texture;
}

}  // namespace

std::span<const Opcode> texture_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({{"tex", decode_texture}, {"tld4", decode_texture}});
  return table;
}

}  // namespace warpgrade::sim
