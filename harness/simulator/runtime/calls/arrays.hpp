// CUDA arrays: their formats and shapes, and the boxes that 3D copies take from them.
#pragma once

#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/copy.hpp"

namespace warpgrade::sim {

std::span<const RuntimeCall> array_calls();

// Sets the texture's channels, and returns the bytes of one element.
std::size_t read_format(const cudaChannelFormatDesc& format, Texture& texture);

// `position.x` is in bytes.
Rows rows_at(const cudaPitchedPtr& memory, const cudaPos& position, const Shape& shape);

struct BoxCopy {
  Rows to;
  Rows from;
  Shape shape;
};

// Either end may be an array or pitched memory.
BoxCopy resolve_box_copy(Runtime& runtime, const cudaMemcpy3DParms& given);

}  // namespace warpgrade::sim
