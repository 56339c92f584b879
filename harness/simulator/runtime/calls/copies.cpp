// Every form of copy and memset, as rows of bytes.
#include "simulator/fixes/forgiveness.hpp"
#include "simulator/runtime/calls/arrays.hpp"
#include "simulator/runtime/calls/enumerators.hpp"
#include "simulator/runtime/copy.hpp"

namespace warpgrade::sim {
namespace {

using Stream = std::optional<StreamHandle>;
using Size = std::size_t;

// An Async form takes a stream as its last argument. In the other form that word means nothing.
Stream stream_of(const Runtime& runtime, StreamHandle last) {
  return runtime.call.name.ends_with("Async") ? Stream(last) : std::nullopt;
}

void copy(Runtime& runtime, Word to, Word from, Size size, int direction, StreamHandle stream) {
  size = fixed_copy_size(runtime, to, from, size);
  if (forgives(runtime.device.job, FixKind::infer_copy_directions)) direction = cudaMemcpyDefault;
  issue_copy(runtime, {to, size}, {from, size}, {size}, direction, stream_of(runtime, stream));
}

void copy_2d(Runtime& runtime, Word to, Size to_pitch, Word from, Size from_pitch, Size width, Size height,
             int direction, StreamHandle stream) {
  issue_copy(runtime, {to, to_pitch}, {from, from_pitch}, {width, height}, direction,
             stream_of(runtime, stream));
}

void require_direction(int direction, cudaMemcpyKind across) {
  if (direction == across || direction == cudaMemcpyDeviceToDevice || direction == cudaMemcpyDefault) return;
  throw ApiError{cudaErrorInvalidMemcpyDirection, "the direction does not suit this call"};
}

void copy_to_symbol(Runtime& runtime, Word symbol, Word from, Size size, Size offset, int direction,
                    StreamHandle stream) {
  if (size == 0) return;
  const Word to = variable_at(runtime, symbol).base + offset;
  require_direction(direction, cudaMemcpyHostToDevice);
  copy(runtime, to, from, size, direction, stream);
}

void copy_from_symbol(Runtime& runtime, Word to, Word symbol, Size size, Size offset, int direction,
                      StreamHandle stream) {
  if (size == 0) return;
  const Word from = variable_at(runtime, symbol).base + offset;
  require_direction(direction, cudaMemcpyDeviceToHost);
  copy(runtime, to, from, size, direction, stream);
}

// `x` is in bytes.
Rows rows_of(Runtime& runtime, Word handle, Size x, Size y, Size width) {
  const ArrayRecord& array = array_at(runtime, handle);
  require(x <= array.row_bytes() && width <= array.row_bytes() - x && y < array.rows(),
          "the rectangle does not fit in the array");
  return {array.region->base + y * array.row_bytes() + x, array.row_bytes()};
}

void copy_2d_to_array(Runtime& runtime, Word array, Size x, Size y, Word from, Size pitch, Size width,
                      Size height, int direction, StreamHandle stream) {
  require_direction(direction, cudaMemcpyHostToDevice);
  issue_copy(runtime, rows_of(runtime, array, x, y, width), {from, pitch}, {width, height}, direction,
             stream_of(runtime, stream));
}

void copy_2d_from_array(Runtime& runtime, Word to, Size pitch, Word array, Size x, Size y, Size width,
                        Size height, int direction, StreamHandle stream) {
  require_direction(direction, cudaMemcpyDeviceToHost);
  issue_copy(runtime, {to, pitch}, rows_of(runtime, array, x, y, width), {width, height}, direction,
             stream_of(runtime, stream));
}

void copy_to_array(Runtime& runtime, Word array, Size x, Size y, Word from, Size size, int direction,
                   StreamHandle stream) {
  require_direction(direction, cudaMemcpyHostToDevice);
  copy(runtime, rows_of(runtime, array, x, y, 0).address, from, size, direction, stream);
}

void copy_from_array(Runtime& runtime, Word to, Word array, Size x, Size y, Size size, int direction,
                     StreamHandle stream) {
  require_direction(direction, cudaMemcpyDeviceToHost);
  copy(runtime, to, rows_of(runtime, array, x, y, 0).address, size, direction, stream);
}

void copy_3d(Runtime& runtime, HostPointer<cudaMemcpy3DParms> pointer, StreamHandle stream) {
  const cudaMemcpy3DParms given = runtime.host.get(pointer);
  const auto [to, from, shape] = resolve_box_copy(runtime, given);
  issue_copy(runtime, to, from, shape, static_cast<int>(number_in_field(given.kind)),
             stream_of(runtime, stream));
}

void copy_2d_between_arrays(Runtime& runtime, Word to, Size to_x, Size to_y, Word from, Size from_x,
                            Size from_y, Size width, Size height, int direction) {
  require_direction(direction, cudaMemcpyDeviceToDevice);
  issue_copy(runtime, rows_of(runtime, to, to_x, to_y, width), rows_of(runtime, from, from_x, from_y, width),
             {width, height}, direction, std::nullopt);
}

void set(Runtime& runtime, Word to, int value, Size size, StreamHandle stream) {
  size = fixed_copy_size(runtime, to, to, size);
  issue_memset(runtime, {to, size}, value, {size}, stream_of(runtime, stream));
}

void set_2d(Runtime& runtime, Word to, Size pitch, int value, Size width, Size height, StreamHandle stream) {
  issue_memset(runtime, {to, pitch}, value, {width, height}, stream_of(runtime, stream));
}

void set_3d(Runtime& runtime, HostPointer<cudaPitchedPtr> to, int value, Size width, Size height, Size depth,
            StreamHandle stream) {
  const Shape shape{width, height, depth};
  issue_memset(runtime, rows_at(runtime.host.get(to), {}, shape), value, shape, stream_of(runtime, stream));
}

}  // namespace

std::span<const RuntimeCall> copy_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaMemcpy", serve<copy>},
      {"cudaMemcpyAsync", serve<copy>},
      {"cudaMemcpy2D", serve<copy_2d>},
      {"cudaMemcpy2DAsync", serve<copy_2d>},
      {"cudaMemcpy3D", serve<copy_3d>},
      {"cudaMemcpy3DAsync", serve<copy_3d>},
      {"cudaMemcpyToSymbol", serve<copy_to_symbol>},
      {"cudaMemcpyToSymbolAsync", serve<copy_to_symbol>},
      {"cudaMemcpyFromSymbol", serve<copy_from_symbol>},
      {"cudaMemcpyFromSymbolAsync", serve<copy_from_symbol>},
      {"cudaMemcpyToArray", serve<copy_to_array>},
      {"cudaMemcpyToArrayAsync", serve<copy_to_array>},
      {"cudaMemcpyFromArray", serve<copy_from_array>},
      {"cudaMemcpyFromArrayAsync", serve<copy_from_array>},
      {"cudaMemcpy2DToArray", serve<copy_2d_to_array>},
      {"cudaMemcpy2DToArrayAsync", serve<copy_2d_to_array>},
      {"cudaMemcpy2DFromArray", serve<copy_2d_from_array>},
      {"cudaMemcpy2DFromArrayAsync", serve<copy_2d_from_array>},
      {"cudaMemcpy2DArrayToArray", serve<copy_2d_between_arrays>},
      {"cudaMemset", serve<set>},
      {"cudaMemsetAsync", serve<set>},
      {"cudaMemset2D", serve<set_2d>},
      {"cudaMemset2DAsync", serve<set_2d>},
      {"cudaMemset3D", serve<set_3d>},
      {"cudaMemset3DAsync", serve<set_3d>},
  });
  return table;
}

}  // namespace warpgrade::sim
