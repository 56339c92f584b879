#include "simulator/runtime/calls/calls.hpp"

#include "simulator/libraries/library_call.hpp"
#include "simulator/runtime/calls/arrays.hpp"

namespace warpgrade::sim {

const std::map<std::string_view, const RuntimeCall*>& calls_by_name() {
  static const auto table = [] {
    std::map<std::string_view, const RuntimeCall*> calls;
    for (const auto family :
         {device_calls(),      property_calls(),         allocation_calls(), copy_calls(),
          stream_calls(),      stream_attribute_calls(), capture_calls(),    graph_structure_calls(),
          graph_node_calls(),  graph_executable_calls(), peer_calls(),       module_calls(),
          launch_calls(),      texture_calls(),          array_calls(),      blas_context_calls(),
          blas_vector_calls(), blas_matrix_calls(),      random_calls(),     fft_calls()}) {
      for (const RuntimeCall& call : family) calls[call.name] = &call;
    }
    return calls;
  }();
  return table;
}

}  // namespace warpgrade::sim
