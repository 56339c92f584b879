// Texture and surface objects.
#include <texture_types.h>

#include <algorithm>

#include "simulator/runtime/calls/arrays.hpp"
#include "simulator/runtime/calls/enumerators.hpp"

namespace warpgrade::sim {
namespace {

void bind_memory(Runtime& runtime, Texture& texture, const void* pointer, std::size_t element_bytes,
                 std::size_t width, std::size_t height) {
  constexpr std::size_t largest = 1 << 28;
  const auto address = reinterpret_cast<Word>(pointer);
  texture.region = runtime.device.memory.find(address);
  require(width > 0 && width <= largest && height > 0 && height <= largest && texture.pitch <= largest * 16,
          "the size is not one that a texture can have");
  require(texture.region != nullptr &&
              texture.region->holds(address, (height - 1) * texture.pitch + width * element_bytes),
          "the texture does not lie inside one allocation on the device");
  require(address % model::pitch_alignment == 0 && texture.pitch % 32 == 0,
          "the pointer must be aligned to 512 bytes, and the pitch to 32");
  texture.offset = address - texture.region->base;
  texture.extent = {static_cast<std::int64_t>(width), static_cast<std::int64_t>(height), 1};
}

void bind_resource(Runtime& runtime, Texture& texture, const cudaResourceDesc& resource) {
  if (number_in_field(resource.resType) == cudaResourceTypeArray) {
    const ArrayRecord& array = array_at(runtime, reinterpret_cast<Word>(resource.res.array.array));
    read_format(array.format, texture);
    texture.region = array.region;
    texture.pitch = array.row_bytes();
    texture.extent = {static_cast<std::int64_t>(array.width), static_cast<std::int64_t>(array.rows()),
                      static_cast<std::int64_t>(array.slices())};
  } else if (number_in_field(resource.resType) == cudaResourceTypeLinear) {
    const std::size_t element_bytes = read_format(resource.res.linear.desc, texture);
    bind_memory(runtime, texture, resource.res.linear.devPtr, element_bytes,
                resource.res.linear.sizeInBytes / element_bytes, 1);
  } else if (number_in_field(resource.resType) == cudaResourceTypePitch2D) {
    const auto& pitched = resource.res.pitch2D;
    texture.pitch = pitched.pitchInBytes;
    bind_memory(runtime, texture, pitched.devPtr, read_format(pitched.desc, texture), pitched.width,
                pitched.height);
  } else {
    runtime.stop_unsupported("mipmapped textures");
  }
}

void create_texture(Runtime& runtime, HostPointer<Word> result, HostPointer<cudaResourceDesc> resource,
                    HostPointer<cudaTextureDesc> sampling, Word view) {
  if (view != 0) runtime.stop_unsupported("resource views");
  const cudaTextureDesc given = runtime.host.get(sampling);
  if (given.seamlessCubemap != 0) runtime.stop_unsupported("seamless cubemaps");
  Texture texture{.filters = number_in_field(given.filterMode) == cudaFilterModeLinear,
                  .normalises_coordinates = given.normalizedCoords != 0,
                  .normalises_values = number_in_field(given.readMode) == cudaReadModeNormalizedFloat};
  bind_resource(runtime, texture, runtime.host.get(resource));
  for (unsigned axis = 0; axis < 3; ++axis)
    texture.addressing[axis] = static_cast<Texture::Addressing>(number_in_field(given.addressMode[axis]) & 3);
  std::ranges::copy(given.borderColor, texture.border.begin());
  const bool is_float = texture.channel == Texture::Channel::floating;
  // Only integers of 8 or 16 bits have a normalised form; for others the mode is ignored.
  texture.normalises_values &= !is_float && texture.channel_bytes < 4;
  if (texture.filters && !is_float && !texture.normalises_values) {
    throw ApiError{cudaErrorInvalidFilterSetting, "linear filtering needs a texture that is read as floats"};
  }
  const Word handle = runtime.new_handle();
  runtime.host.put(result, handle);
  runtime.device.textures[handle] = texture;
}

// A GPU does not insist on the array's flag for surfaces.
void create_surface(Runtime& runtime, HostPointer<Word> result, HostPointer<cudaResourceDesc> pointer) {
  const cudaResourceDesc resource = runtime.host.get(pointer);
  require(number_in_field(resource.resType) == cudaResourceTypeArray, "a surface needs a CUDA array");
  Texture surface{.is_surface = true};
  bind_resource(runtime, surface, resource);
  const Word handle = runtime.new_handle();
  runtime.host.put(result, handle);
  runtime.device.textures[handle] = surface;
}

void destroy_texture(Runtime& runtime, Word handle) {
  runtime.device.textures.erase(handle);
}

}  // namespace

std::span<const RuntimeCall> texture_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaCreateTextureObject", serve<create_texture>},
      {"cudaDestroyTextureObject", serve<destroy_texture>},
      {"cudaCreateSurfaceObject", serve<create_surface>},
      {"cudaDestroySurfaceObject", serve<destroy_texture>},
  });
  return table;
}

}  // namespace warpgrade::sim
