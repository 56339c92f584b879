// CUDA arrays and texture objects.
#include <texture_types.h>

#include <algorithm>

#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/calls/enumerators.hpp"

namespace warpgrade::sim {
namespace {

// Sets the channels, and returns the bytes of one element.
std::size_t read_format(const cudaChannelFormatDesc& format, Texture& texture) {
  const std::array bits = {format.x, format.y, format.z, format.w};
  texture.channels = static_cast<unsigned>(std::ranges::find(bits, 0) - bits.begin());
  const bool alike = std::ranges::count(bits, format.x) == texture.channels &&
                     std::ranges::count(bits, 0) == 4 - texture.channels;
  const bool is_float = number_in_field(format.f) == cudaChannelFormatKindFloat;
  if (!alike || texture.channels == 3 || number_in_field(format.f) > cudaChannelFormatKindFloat ||
      (format.x != 32 && format.x != 16 && (format.x != 8 || is_float))) {
    throw ApiError{cudaErrorInvalidChannelDescriptor,
                   "a format has 1, 2 or 4 channels of 8, 16 or 32 bits each"};
  }
  texture.channel = static_cast<Texture::Channel>(format.f);
  texture.channel_bytes = format.x / 8;
  return std::size_t{texture.channels} * texture.channel_bytes;
}

void allocate_array(Runtime& runtime, HostPointer<Word> result, HostPointer<cudaChannelFormatDesc> format,
                    std::size_t width, std::size_t height) {
  constexpr std::size_t widest = 1 << 17;
  ArrayRecord array{
      .format = runtime.host.get(format), .width = width, .height = std::max<std::size_t>(height, 1)};
  Texture unused;
  read_format(array.format, unused);
  require(width > 0 && width <= widest && height <= widest / 2, "the size is not one that an array can have");
  const Word handle = runtime.new_handle();
  runtime.host.put(result, handle);
  array.region = &runtime.allocate(RegionKind::array, array.row_bytes() * array.rows());
  runtime.arrays[handle] = array;
}

void free_array(Runtime& runtime, Word handle) {
  if (handle == 0) return;
  Region& region = *array_at(runtime, handle).region;
  runtime.wait_for_all();
  runtime.release(region);
}

void get_format(Runtime& runtime, HostPointer<cudaChannelFormatDesc> format, Word array) {
  runtime.host.put(format, array_at(runtime, array).format);
}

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
    texture.extent = {static_cast<std::int64_t>(array.width), static_cast<std::int64_t>(array.height), 1};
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
  Texture texture{.filters = number_in_field(given.filterMode) == cudaFilterModeLinear,
                  .normalises_coordinates = given.normalizedCoords != 0,
                  .normalises_values = number_in_field(given.readMode) == cudaReadModeNormalizedFloat};
  bind_resource(runtime, texture, runtime.host.get(resource));
  for (unsigned axis = 0; axis < 2; ++axis)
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

void destroy_texture(Runtime& runtime, Word handle) {
  runtime.device.textures.erase(handle);
}

}  // namespace

ArrayRecord& array_at(Runtime& runtime, Word handle) {
  const auto found = runtime.arrays.find(handle);
  if (found == runtime.arrays.end() || found->second.region->freed) {
    throw ApiError{cudaErrorInvalidResourceHandle, "the array was never allocated, or has been freed"};
  }
  return found->second;
}

std::span<const RuntimeCall> texture_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaMallocArray", serve<allocate_array>},
      {"cudaFreeArray", serve<free_array>},
      {"cudaGetChannelDesc", serve<get_format>},
      {"cudaCreateTextureObject", serve<create_texture>},
      {"cudaDestroyTextureObject", serve<destroy_texture>},
  });
  return table;
}

}  // namespace warpgrade::sim
