// cuBLAS's handles and their settings, its statuses, and its helpers for copying.
#include <cuda_runtime_api.h>

#include <fmt/format.h>

#include "simulator/libraries/blas.hpp"
#include "simulator/runtime/copy.hpp"

namespace warpgrade::sim {
namespace {

struct BlasContexts {
  std::map<Word, BlasContext> by_handle;
};

void create_blas(Runtime& runtime, HostPointer<Word> result) {
  const Word handle = runtime.new_handle();
  runtime.host.put(result, handle);
  runtime.device.state.get<BlasContexts>().by_handle[handle] = {};
}

void destroy_blas(Runtime& runtime, Word handle) {
  blas_context(runtime, handle);
  runtime.device.state.get<BlasContexts>().by_handle.erase(handle);
  wait_for_device(runtime);
}

void get_blas_version(Runtime& runtime, Word /*handle*/, HostPointer<int> version) {
  runtime.host.put(version, CUDART_VERSION / 1000 * 10000 + CUDART_VERSION % 1000 * 10);
}

void set_blas_stream(Runtime& runtime, Word handle, StreamHandle stream) {
  BlasContext& context = blas_context(runtime, handle);
  runtime.stream(stream);
  context.stream = stream;
}

void get_blas_stream(Runtime& runtime, Word handle, HostPointer<Word> stream) {
  runtime.host.put(stream, blas_context(runtime, handle).stream.value);
}

template <int BlasContext::*mode, int highest>
void set_blas_mode(Runtime& runtime, Word handle, int value) {
  BlasContext& context = blas_context(runtime, handle);
  require(value >= 0 && value <= highest, "there is no such mode");
  context.*mode = value;
}

template <int BlasContext::*mode>
void get_blas_mode(Runtime& runtime, Word handle, HostPointer<int> value) {
  runtime.host.put(value, blas_context(runtime, handle).*mode);
}

void set_blas_workspace(Runtime& runtime, Word handle, Word address) {
  blas_context(runtime, handle);
  require(address % 256 == 0, "the workspace must be aligned to 256 bytes");
}

void describe_blas_status(Runtime& runtime, int status, Word buffer, std::size_t size) {
  struct Texts {
    std::string_view name;
    std::string_view meaning;
  };
  static const std::map<int, Texts> statuses = {
      {0, {"CUBLAS_STATUS_SUCCESS", "success"}},
      {1, {blas_not_initialized.name, "the library was not initialized"}},
      {3, {"CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"}},
      {7, {blas_invalid_value.name, "an unsupported value or parameter was passed to the function"}},
      {8,
       {"CUBLAS_STATUS_ARCH_MISMATCH",
        "the function requires an architectural feature absent from the device"}},
      {11, {blas_mapping_error.name, "an access to GPU memory space failed"}},
      {13, {blas_execution_failed.name, "the function failed to launch on the GPU"}},
      {14, {"CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"}},
      {15, {blas_not_supported.name, "the requested functionality is not supported"}},
      {16, {"CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"}},
  };
  const Texts texts =
      statuses.contains(status) ? statuses.at(status) : Texts{"unrecognized status", "unrecognized status"};
  const std::string_view text = runtime.call.name.ends_with("Name") ? texts.name : texts.meaning;
  if (text.size() < size) runtime.host.write(buffer, std::as_bytes(std::span(text)));
}

void copy_blas_matrix(Runtime& runtime, int rows, int columns, int element_bytes, Word from, int from_leading,
                      Word to, int to_leading, StreamHandle stream) {
  require(rows >= 0 && columns >= 0 && element_bytes > 0 && from_leading > 0 && to_leading > 0,
          "a size is negative, or the element's size or a distance between elements is not positive");
  if (rows == 0 || columns == 0) return;
  if (std::min(from_leading, to_leading) < rows) {
    throw LibraryError{blas_mapping_error,
                       fmt::format("a leading dimension is {}, but each column has {} elements",
                                   std::min(from_leading, to_leading), rows),
                       "A leading dimension is the distance from one column to the next.",
                       FindingKind::out_of_bounds};
  }
  const auto bytes = [&](int elements) { return std::size_t{1} * elements * element_bytes; };
  const bool has_gaps = columns > 1 && (from_leading != rows || to_leading != rows);
  const Shape shape =
      has_gaps ? Shape{bytes(rows), static_cast<std::size_t>(columns)} : Shape{bytes(rows) * columns};
  try {
    issue_copy(runtime, {to, has_gaps ? bytes(to_leading) : shape.width},
               {from, has_gaps ? bytes(from_leading) : shape.width}, shape,
               runtime.call.name.starts_with("cublasSet") ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
               runtime.call.name.ends_with("Async") ? std::optional(stream) : std::nullopt);
  } catch (const ApiError& error) {
    if (runtime.sticky_error != cudaSuccess) throw;
    throw LibraryError{blas_mapping_error, error.why,
                       "The source comes before the destination. The Set calls copy to the device, and the "
                       "Get calls to the host."};
  }
}

void copy_blas_vector(Runtime& runtime, int count, int element_bytes, Word from, int from_increment, Word to,
                      int to_increment, StreamHandle stream) {
  copy_blas_matrix(runtime, 1, count, element_bytes, from, from_increment, to, to_increment, stream);
}

}  // namespace

BlasContext& blas_context(Runtime& runtime, Word handle) {
  auto& contexts = runtime.device.state.get<BlasContexts>().by_handle;
  const auto found = contexts.find(handle);
  if (found == contexts.end()) {
    throw LibraryError{blas_not_initialized, "the handle was never created, or has been destroyed",
                       "Call cublasCreate first, and cublasDestroy once, after the handle's last use."};
  }
  return found->second;
}

std::span<const RuntimeCall> blas_context_calls() {
  constexpr int highest_math_mode = 31;
  static constexpr auto table = std::to_array<RuntimeCall>({
      library_call<cublas, create_blas>("cublasCreate_v2"),
      library_call<cublas, destroy_blas>("cublasDestroy_v2"),
      library_call<cublas, get_blas_version>("cublasGetVersion_v2"),
      library_call<cublas, set_blas_stream>("cublasSetStream_v2"),
      library_call<cublas, get_blas_stream>("cublasGetStream_v2"),
      library_call<cublas, set_blas_mode<&BlasContext::pointer_mode, 1>>("cublasSetPointerMode_v2"),
      library_call<cublas, get_blas_mode<&BlasContext::pointer_mode>>("cublasGetPointerMode_v2"),
      library_call<cublas, set_blas_mode<&BlasContext::math_mode, highest_math_mode>>("cublasSetMathMode"),
      library_call<cublas, get_blas_mode<&BlasContext::math_mode>>("cublasGetMathMode"),
      library_call<cublas, set_blas_mode<&BlasContext::atomics_mode, 1>>("cublasSetAtomicsMode"),
      library_call<cublas, get_blas_mode<&BlasContext::atomics_mode>>("cublasGetAtomicsMode"),
      library_call<cublas, set_blas_workspace>("cublasSetWorkspace_v2"),
      library_call<cublas, describe_blas_status>("cublasGetStatusName"),
      library_call<cublas, describe_blas_status>("cublasGetStatusString"),
      library_call<cublas, copy_blas_vector>("cublasSetVector"),
      library_call<cublas, copy_blas_vector>("cublasGetVector"),
      library_call<cublas, copy_blas_vector>("cublasSetVectorAsync"),
      library_call<cublas, copy_blas_vector>("cublasGetVectorAsync"),
      library_call<cublas, copy_blas_matrix>("cublasSetMatrix"),
      library_call<cublas, copy_blas_matrix>("cublasGetMatrix"),
      library_call<cublas, copy_blas_matrix>("cublasSetMatrixAsync"),
      library_call<cublas, copy_blas_matrix>("cublasGetMatrixAsync"),
  });
  return table;
}

}  // namespace warpgrade::sim
