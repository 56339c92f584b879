// Calls of cuBLAS, cuRAND and cuFFT. Like the runtime's, each is a function and a line in its file's table,
// and has a line in protocol/library_functions.inc too. It fails by throwing LibraryError.
// The libraries' headers are not needed to build this, so their constants are restated.
#pragma once

#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {

struct LibraryStatus {
  int code;
  std::string_view name;
};

struct LibraryError {
  LibraryStatus status;
  std::string why;
  std::string hint;
  FindingKind kind = FindingKind::api_error;
};

struct LibraryTraits {
  std::string_view name;           // as a task forbids it
  LibraryStatus invalid_argument;  // for one that the runtime refuses, such as a null pointer
  LibraryStatus after_fault;
};

// Returns the call's status, and reports a failure.
Word serve_library_call(Runtime& runtime, const Request& request, const LibraryTraits& library,
                        decltype(RuntimeCall::serve) serve_call);

template <const LibraryTraits& library, auto function>
constexpr RuntimeCall library_call(std::string_view name) {
  return {name,
          [](Runtime& runtime, const Request& request) {
            return serve_library_call(runtime, request, library, serve<function>);
          },
          true};
}

std::span<const RuntimeCall> blas_context_calls();
std::span<const RuntimeCall> blas_vector_calls();
std::span<const RuntimeCall> blas_matrix_calls();
std::span<const RuntimeCall> random_calls();
std::span<const RuntimeCall> fft_calls();

// As destroying a handle does, since it frees memory. A kernel's fault is left for the next call to return.
void wait_for_device(Runtime& runtime);

// Stops the run if the host is about to use device memory for an argument.
void require_host_memory(Runtime& runtime, Word address, std::string_view argument, const std::string& hint);

}  // namespace warpgrade::sim
