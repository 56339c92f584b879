// cuBLAS's routines on vectors. As in the BLAS, one with no elements does nothing, and so do most with an
// increment that is not positive.
#include <cmath>

#include "simulator/libraries/blas.hpp"

namespace warpgrade::sim {
namespace {

void blas_axpy(Runtime& runtime, Word handle, int n, Word alpha_at, Word x_at, int incx, Word y_at,
               int incy) {
  const BlasContext& context = blas_context(runtime, handle);
  if (n <= 0) return;
  const ElementType type = blas_type(runtime);
  const BlasScalar alpha = blas_coefficient(runtime, context, "alpha", alpha_at, type);
  const DeviceArray x = blas_vector("x", x_at, type, n, incx);
  const DeviceArray y = blas_vector("y", y_at, type, n, incy);
  const auto body = [=](LibraryWork& work) {
    const Values factor = alpha.load(work);
    if (factor.is_zero()) return;
    const Values term = work.load(x);
    Values sum = work.load(y);
    add_scaled(sum, factor, term);
    work.store(y, sum);
  };
  issue_library_job(runtime, {.stream = context.stream, .body = body});
}

void blas_scal(Runtime& runtime, Word handle, int n, Word alpha_at, Word x_at, int incx) {
  const BlasContext& context = blas_context(runtime, handle);
  if (n <= 0 || incx <= 0) return;
  const ElementType type = blas_type(runtime);
  const bool has_real_factor = runtime.call.name == "cublasCsscal" || runtime.call.name == "cublasZdscal";
  const BlasScalar alpha =
      blas_coefficient(runtime, context, "alpha", alpha_at, has_real_factor ? type.real() : type);
  const DeviceArray x = blas_vector("x", x_at, type, n, incx);
  const auto body = [=](LibraryWork& work) {
    Values values = work.load(x);
    scale(values, alpha.load(work));
    work.store(x, values);
  };
  issue_library_job(runtime, {.stream = context.stream, .body = body});
}

void blas_copy_or_swap(Runtime& runtime, Word handle, int n, Word x_at, int incx, Word y_at, int incy) {
  const BlasContext& context = blas_context(runtime, handle);
  if (n <= 0) return;
  const DeviceArray x = blas_vector("x", x_at, blas_type(runtime), n, incx);
  const DeviceArray y = blas_vector("y", y_at, x.type, n, incy);
  const bool swaps = runtime.call.name.ends_with("swap");
  const auto body = [=](LibraryWork& work) {
    const Values values = work.load(x);
    if (swaps) work.store(x, work.load(y));
    work.store(y, values);
  };
  issue_library_job(runtime, {.stream = context.stream, .computes = incx != incy, .body = body});
}

// The host waits for a result that goes to the host.
void issue_reduction(Runtime& runtime, const BlasContext& context, const BlasScalar& result, bool is_empty,
                     const std::function<Values(LibraryWork&)>& reduce) {
  const auto body = [=](LibraryWork& work) {
    const Values value = is_empty ? Values(1, result.place.type.is_complex) : reduce(work);
    if (result.is_on_device) return work.store(result.place, value);
    work.store_on_host(result.place.address, result.place.type, value);
  };
  issue_library_job(runtime, {.stream = context.stream, .awaited = !result.is_on_device, .body = body});
}

void blas_dot(Runtime& runtime, Word handle, int n, Word x_at, int incx, Word y_at, int incy, Word result) {
  const BlasContext& context = blas_context(runtime, handle);
  const DeviceArray x = blas_vector("x", x_at, blas_type(runtime), n, incx);
  const DeviceArray y = blas_vector("y", y_at, x.type, n, incy);
  const bool conjugates = runtime.call.name.ends_with("dotc");
  issue_reduction(runtime, context, blas_result(runtime, context, result, x.type), n <= 0,
                  [=](LibraryWork& work) {
                    Values row = work.load(x);
                    if (conjugates) conjugate(row);
                    return product(row, work.load(y), 1, 1);
                  });
}

// The BLAS's cheap stand-in for an absolute value.
double taxicab_size(Complex value) {
  return std::abs(value.real()) + std::abs(value.imag());
}

double sum_of_sizes(const Values& values) {
  double sum = 0;
  for (std::size_t index = 0; index < values.size(); ++index) sum += taxicab_size(values[index]);
  return sum;
}

double euclidean_norm(const Values& values) {
  // Scaling keeps the squares of very large and very small doubles in range.
  const double unit = sum_of_sizes(values);
  if (unit == 0 || !std::isfinite(unit)) return unit;
  const int exponent = std::ilogb(unit);
  double sum = 0;
  for (const auto* parts : {&values.real, &values.imaginary}) {
    for (const double part : *parts) sum += std::scalbn(part, -exponent) * std::scalbn(part, -exponent);
  }
  return std::scalbn(std::sqrt(sum), exponent);
}

// It counts from 1, and takes the first of equals.
template <int sign>
double position_of_extreme(const Values& values) {
  std::size_t best = 0;
  for (std::size_t index = 1; index < values.size(); ++index) {
    if (sign * taxicab_size(values[index]) > sign * taxicab_size(values[best])) best = index;
  }
  return static_cast<double>(best + 1);
}

void issue_measure(Runtime& runtime, Word handle, int n, Word x_at, int incx, Word result,
                   double (*measure)(const Values&)) {
  const BlasContext& context = blas_context(runtime, handle);
  const DeviceArray x = blas_vector("x", x_at, blas_type(runtime), n, incx);
  const ElementType result_type =
      runtime.call.name.starts_with("cublasI") ? ElementType{ElementType::Part::int32} : x.type.real();
  issue_reduction(runtime, context, blas_result(runtime, context, result, result_type), n <= 0 || incx <= 0,
                  [=](LibraryWork& work) {
                    const Values values = work.load(x);
                    Values measured(1, false);
                    measured.real[0] = measure(values);
                    measured.taints.add(0, values.taints.first());
                    return measured;
                  });
}

template <auto measure>
void blas_measure(Runtime& runtime, Word handle, int n, Word x_at, int incx, Word result) {
  issue_measure(runtime, handle, n, x_at, incx, result, measure);
}

}  // namespace

std::span<const RuntimeCall> blas_vector_calls() {
  constexpr auto nrm2 = library_call<cublas, blas_measure<euclidean_norm>>;
  constexpr auto asum = library_call<cublas, blas_measure<sum_of_sizes>>;
  constexpr auto amax = library_call<cublas, blas_measure<position_of_extreme<1>>>;
  constexpr auto amin = library_call<cublas, blas_measure<position_of_extreme<-1>>>;
  constexpr auto dot = library_call<cublas, blas_dot>;
  static constexpr auto table = std::to_array<RuntimeCall>({
      WARPGRADE_BLAS_CALLS("axpy_v2", blas_axpy),
      WARPGRADE_BLAS_CALLS("scal_v2", blas_scal),
      WARPGRADE_BLAS_CALLS("copy_v2", blas_copy_or_swap),
      WARPGRADE_BLAS_CALLS("swap_v2", blas_copy_or_swap),
      library_call<cublas, blas_scal>("cublasCsscal_v2"),
      library_call<cublas, blas_scal>("cublasZdscal_v2"),
      dot("cublasSdot_v2"),
      dot("cublasDdot_v2"),
      dot("cublasCdotu_v2"),
      dot("cublasCdotc_v2"),
      dot("cublasZdotu_v2"),
      dot("cublasZdotc_v2"),
      nrm2("cublasSnrm2_v2"),
      nrm2("cublasDnrm2_v2"),
      nrm2("cublasScnrm2_v2"),
      nrm2("cublasDznrm2_v2"),
      asum("cublasSasum_v2"),
      asum("cublasDasum_v2"),
      asum("cublasScasum_v2"),
      asum("cublasDzasum_v2"),
      amax("cublasIsamax_v2"),
      amax("cublasIdamax_v2"),
      amax("cublasIcamax_v2"),
      amax("cublasIzamax_v2"),
      amin("cublasIsamin_v2"),
      amin("cublasIdamin_v2"),
      amin("cublasIcamin_v2"),
      amin("cublasIzamin_v2"),
  });
  return table;
}

}  // namespace warpgrade::sim
