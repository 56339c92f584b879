// CUDA 13 has given the calls about a graph's edges one more argument, for data on each edge. In CUDA 12 that
// form has a suffix. The data can only weaken an edge, so the simulator ignores it.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>

#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {

// Serves the older form, which lacks the argument at that position.
template <auto function, std::size_t position>
Word serve_without_edge_data(Runtime& runtime, const Request& request) {
  Request longer = request;
  std::shift_right(longer.words.begin() + position, longer.words.end(), 1);
  longer.words[position] = 0;
  return serve<function>(runtime, longer);
}

}  // namespace warpgrade::sim

// The table lines of such a call.
// clang-format off
#if CUDART_VERSION >= 13000
#define WARPGRADE_EDGE_CALL(name, function, position) {name, serve<function>}
#else
#define WARPGRADE_EDGE_CALL(name, function, position) \
  {name, serve_without_edge_data<function, position>}, {name "_v2", serve<function>}
#endif
// clang-format on
