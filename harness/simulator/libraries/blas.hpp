// What cuBLAS's calls share: the handle, the statuses, and how arguments describe scalars, vectors and
// matrices.
#pragma once

#include "simulator/libraries/library_call.hpp"
#include "simulator/libraries/library_work.hpp"

namespace warpgrade::sim {

inline constexpr LibraryStatus blas_not_initialized{1, "CUBLAS_STATUS_NOT_INITIALIZED"};
inline constexpr LibraryStatus blas_invalid_value{7, "CUBLAS_STATUS_INVALID_VALUE"};
inline constexpr LibraryStatus blas_mapping_error{11, "CUBLAS_STATUS_MAPPING_ERROR"};
inline constexpr LibraryStatus blas_execution_failed{13, "CUBLAS_STATUS_EXECUTION_FAILED"};
inline constexpr LibraryStatus blas_not_supported{15, "CUBLAS_STATUS_NOT_SUPPORTED"};
inline constexpr LibraryTraits cublas{"cublas", blas_invalid_value, blas_execution_failed};

// One function serves a routine in all four types, and asks blas_type() which is meant.
#define WARPGRADE_BLAS_CALLS(name, function)                                                      \
  library_call<cublas, function>("cublasS" name), library_call<cublas, function>("cublasD" name), \
      library_call<cublas, function>("cublasC" name), library_call<cublas, function>("cublasZ" name)

struct BlasContext {
  StreamHandle stream;
  int pointer_mode = 0;  // 1 if scalars are on the device
  int math_mode = 0;
  int atomics_mode = 0;
};

BlasContext& blas_context(Runtime& runtime, Word handle);
// The type of the vectors and matrices, which the current call's name gives.
ElementType blas_type(const Runtime& runtime);

// Alpha, beta or a result. The handle's pointer mode says where it is.
struct BlasScalar {
  DeviceArray place;
  bool is_on_device = false;
  Values on_host;  // as it was during the call

  Values load(LibraryWork& work) const { return is_on_device ? work.load(place) : on_host; }
};

BlasScalar blas_coefficient(Runtime& runtime, const BlasContext& context, std::string_view name, Word address,
                            ElementType type);
BlasScalar blas_result(Runtime& runtime, const BlasContext& context, Word address, ElementType type);

// With a negative increment, it runs from the far end.
DeviceArray blas_vector(std::string_view name, Word address, ElementType type, int count, int increment);

}  // namespace warpgrade::sim
