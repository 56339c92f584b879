// Fetches through texture objects.
#include "simulator/isa/lanewise.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

// `count` is the number of coordinates, and `type` theirs.
void run_texture(Warp& warp, In in, Mask lanes) {
  const Region* region = nullptr;
  Mask fetched = 0;  // from that region
  for (const unsigned lane : EachLane(lanes)) {
    const auto found = warp.device.textures.find(warp[in.in[0]][lane]);
    if (found == warp.device.textures.end() || found->second.region->freed) {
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
    const Word x = warp[in.in[1]][lane];
    const Texel texel =
        in.type == Type::f32
            ? sample(found->second, {from_word<float>(x), from_word<float>(warp[in.in[2]][lane])})
            : fetch(found->second, from_word<std::int32_t>(x));
    for (unsigned channel = 0; channel < texel.size(); ++channel)
      warp[in.out[channel]][lane] = texel[channel];
  }
  if (region != nullptr) warp.device.observers.notify(TextureFetch{{warp, in, fetched}, *region});
  for (const Register result : in.out) propagate(warp, in, result, lanes, 3);
}

void decode_texture(Decoder& decoder) {
  decoder->count = decoder.require({"1d", "2d"}) + 1;
  decoder.require({"v4"});
  const bool gives_words = ptx::bytes_of(decoder.take_type()) == 4;
  const Type coordinate_type = decoder.set_type();
  const auto targets = Decoder::elements(decoder.operand(0));
  const auto& address = decoder.operand(1).parts;
  if (!gives_words || decoder.operand_count() != 2 || targets.size() != 4 || address.size() != 2)
    decoder.reject();
  const auto coordinates = Decoder::elements(address[1]);
  if (coordinates.size() < decoder->count || (decoder->count == 2 && coordinate_type != Type::f32))
    decoder.reject();
  for (std::size_t channel = 0; channel < 4; ++channel)
    decoder->out[channel] = decoder.target(targets[channel]);
  decoder->in[0] = decoder.source(address[0], Type::u64);
  decoder->in[1] = decoder.source(coordinates[0], coordinate_type);
  decoder->in[2] = decoder->count == 2 ? decoder.source(coordinates[1], coordinate_type) : decoder.literal(0);
  decoder->run = run_texture;
}

}  // namespace

std::span<const Opcode> texture_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({{"tex", decode_texture}});
  return table;
}

}  // namespace warpgrade::sim
