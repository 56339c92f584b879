// Copies and memsets of rows of bytes, with CUDA's rules for when the host waits for them.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

struct Rows {
  Word address = 0;
  std::size_t pitch = 0;
  std::size_t slice_rows = 0;  // from one slice of a 3D array to the next
};

struct Shape {
  std::size_t width = 0;  // in bytes
  std::size_t height = 1;
  std::size_t depth = 1;

  std::size_t row_count() const { return height * depth; }
  std::size_t bytes() const { return width * row_count(); }
  bool empty() const { return width == 0 || height == 0 || depth == 0; }
};

// Without a stream, it is the call's synchronous form.
void issue_copy(Runtime& runtime, Rows to, Rows from, Shape shape, int direction,
                std::optional<StreamHandle> stream);
// It repeats so many of the value's lowest bytes.
void issue_memset(Runtime& runtime, Rows rows, int value, Shape shape, std::optional<StreamHandle> stream,
                  unsigned value_bytes = 1);

// For work that is about to run. Memory that was freed since a graph or a kernel issued it is reported.
bool is_still_allocated(Runtime& runtime, const Region& region, const Operation& operation);

}  // namespace warpgrade::sim
