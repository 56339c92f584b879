#include "simulator/runtime/calls/arrays.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "simulator/runtime/calls/enumerators.hpp"

namespace warpgrade::sim {
namespace {

void check_array_shape(const ArrayRecord& array) {
  const auto fits = [&](std::size_t width, std::size_t height, std::size_t depth) {
    return array.width <= width && array.height <= height && array.depth <= depth;
  };
  const bool is_layered = (array.flags & cudaArrayLayered) != 0;
  require(array.width > 0 && (is_layered ? array.depth > 0 : array.height > 0 || array.depth == 0),
          "a size is 0; only the height and the depth may be, and the depth counts a layered array's layers");
  require((array.flags & cudaArrayCubemap) == 0 ||
              (array.width == array.height && (is_layered ? array.depth % 6 == 0 : array.depth == 6)),
          "a cubemap's faces are square, and its depth is 6 for each cube");
  require((array.flags & cudaArrayTextureGather) == 0 || (array.height > 0 && array.depth == 0),
          "only a 2D array can be gathered from");
  const bool is_volume = fits(1 << 14, 1 << 14, 1 << 14) || fits(1 << 13, 1 << 13, 1 << 15);
  const std::size_t most_layers = (array.flags & cudaArrayCubemap) != 0 ? 2046 * 6 : 2048;
  require(is_layered ? fits(1 << 15, 1 << 15, most_layers) : fits(1 << 17, 1 << 16, 0) || is_volume,
          "the size is not one that an array can have");
}

void allocate_3d_array(Runtime& runtime, HostPointer<Word> result, HostPointer<cudaChannelFormatDesc> format,
                       std::size_t width, std::size_t height, std::size_t depth, unsigned flags) {
  ArrayRecord array{
      .format = runtime.host.get(format), .width = width, .height = height, .depth = depth, .flags = flags};
  Texture unused;
  read_format(array.format, unused);
  check_array_shape(array);
  const Word handle = runtime.new_handle();
  runtime.host.put(result, handle);
  array.region = &runtime.allocate(RegionKind::array, array.row_bytes() * array.rows() * array.slices());
  runtime.arrays[handle] = array;
}

void allocate_array(Runtime& runtime, HostPointer<Word> result, HostPointer<cudaChannelFormatDesc> format,
                    std::size_t width, std::size_t height, unsigned flags) {
  allocate_3d_array(runtime, result, format, width, height, 0, flags);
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

void describe_array(Runtime& runtime, HostPointer<cudaChannelFormatDesc> format,
                    HostPointer<cudaExtent> extent, HostPointer<unsigned> flags, Word handle) {
  const ArrayRecord& array = array_at(runtime, handle);
  if (format.address != 0) runtime.host.put(format, array.format);
  if (extent.address != 0) runtime.host.put(extent, {array.width, array.height, array.depth});
  if (flags.address != 0) runtime.host.put(flags, array.flags);
}

// For an array, `position` and `extent` count elements.
Rows box_in(const Runtime& runtime, const ArrayRecord& array, const cudaPos& position,
            const cudaExtent& extent) {
  const auto fits = [](std::size_t start, std::size_t count, std::size_t size) {
    return start <= size && count <= size - start;
  };
  if (!fits(position.x, extent.width, array.width) || !fits(position.y, extent.height, array.rows()) ||
      !fits(position.z, extent.depth, array.slices())) {
    throw ApiError{
        cudaErrorInvalidValue,
        fmt::format("{} copies {} by {} by {} elements at ({}, {}, {}) of {}, but it has {} by {} by {}",
                    runtime.call.name, extent.width, extent.height, extent.depth, position.x, position.y,
                    position.z, array.region->name, array.width, array.rows(), array.slices()),
        "In a copy to or from an array, the extent's width counts elements and not bytes.",
        FindingKind::out_of_bounds};
  }
  return {array.region->base + (position.z * array.rows() + position.y) * array.row_bytes() +
              position.x * array.element_bytes(),
          array.row_bytes(), array.rows()};
}

}  // namespace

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

ArrayRecord& array_at(Runtime& runtime, Word handle) {
  const auto found = runtime.arrays.find(handle);
  if (found == runtime.arrays.end() || found->second.region->freed) {
    throw ApiError{cudaErrorInvalidResourceHandle, "the array was never allocated, or has been freed"};
  }
  return found->second;
}

Rows rows_at(const cudaPitchedPtr& memory, const cudaPos& position, const Shape& shape) {
  const bool spans_slices = shape.depth > 1 || position.z > 0;
  if (spans_slices && (position.y > memory.ysize || shape.height > memory.ysize - position.y)) {
    throw ApiError{cudaErrorInvalidPitchValue, "the extent is higher than a slice",
                   "The last argument of make_cudaPitchedPtr is the number of rows in a slice."};
  }
  return {reinterpret_cast<Word>(memory.ptr) + (position.z * memory.ysize + position.y) * memory.pitch +
              position.x,
          memory.pitch, memory.ysize};
}

BoxCopy resolve_box_copy(Runtime& runtime, const cudaMemcpy3DParms& given) {
  const auto array_of = [&](cudaArray_t handle, const cudaPitchedPtr& memory) {
    if ((handle == nullptr) == (memory.ptr == nullptr)) {
      throw ApiError{cudaErrorInvalidValue, "each end of the copy needs either an array or a pointer",
                     "Start from `cudaMemcpy3DParms copy = {};`, so that the unused fields are zero."};
    }
    return handle == nullptr ? nullptr : &array_at(runtime, reinterpret_cast<Word>(handle));
  };
  const ArrayRecord* to = array_of(given.dstArray, given.dstPtr);
  const ArrayRecord* from = array_of(given.srcArray, given.srcPtr);
  require(to == nullptr || from == nullptr || to->element_bytes() == from->element_bytes(),
          "the arrays' elements differ in size");
  const ArrayRecord* either = to != nullptr ? to : from;
  // With an array at either end, a GPU counts elements at the other end too.
  const std::size_t unit = either != nullptr ? either->element_bytes() : 1;
  const Shape shape{given.extent.width * unit, given.extent.height, given.extent.depth};
  if (shape.empty()) return {.shape = shape};
  const auto end_in = [&](const ArrayRecord* array, const cudaPitchedPtr& memory, const cudaPos& at) {
    return array != nullptr ? box_in(runtime, *array, at, given.extent)
                            : rows_at(memory, {at.x * unit, at.y, at.z}, shape);
  };
  const BoxCopy copy{end_in(to, given.dstPtr, given.dstPos), end_in(from, given.srcPtr, given.srcPos), shape};
  if (either != nullptr && shape.width > std::min(copy.to.pitch, copy.from.pitch)) {
    throw ApiError{cudaErrorInvalidValue, "the pitch is smaller than a row of the extent",
                   "The pitch in make_cudaPitchedPtr counts bytes: width * sizeof(element)."};
  }
  return copy;
}

std::span<const RuntimeCall> array_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaMallocArray", serve<allocate_array>},
      {"cudaMalloc3DArray", serve<allocate_3d_array>},
      {"cudaFreeArray", serve<free_array>},
      {"cudaGetChannelDesc", serve<get_format>},
      {"cudaArrayGetInfo", serve<describe_array>},
  });
  return table;
}

}  // namespace warpgrade::sim
