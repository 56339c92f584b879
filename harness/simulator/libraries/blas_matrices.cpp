// cuBLAS's routines on matrices. A factor of zero means that what it multiplies is not read.
#include <library_types.h>

#include <fmt/format.h>

#include "simulator/libraries/blas.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::string_view leading_dimension_hint =
    "cuBLAS stores matrices by columns, and a leading dimension is the distance from one column to the next: "
    "the number of rows as stored, before any transposition. For C = A * B stored by rows, pass (n, m, k) "
    "with "
    "B, n, then A, k, then C, n.";

void require_leading_dimension(std::string_view matrix, std::string_view parameter, int leading, int rows) {
  if (leading >= std::max(rows, 1)) return;
  throw LibraryError{blas_invalid_value,
                     fmt::format("{} is {}, but each column of {} has {}", parameter, leading, matrix,
                                 count_of(rows, "element")),
                     std::string(leading_dimension_hint), FindingKind::out_of_bounds};
}

enum BlasOperation : int { as_stored, transpose, conjugate_transpose };

// A matrix argument, before its place in a batch is known.
struct BlasMatrix {
  DeviceArray stored;
  int operation = as_stored;
  std::int64_t batch_stride = 0;
  bool is_listed = false;  // the address is that of an array of pointers

  DeviceArray in_batch(LibraryWork& work, int index) const {
    if (!is_listed)
      return stored.moved_by(static_cast<std::int64_t>(static_cast<Word>(batch_stride) * index));
    DeviceArray array = stored;
    array.address = work.load_pointer(stored.name, stored.address, index);
    return array;
  }

  Values load(LibraryWork& work, int index = 0) const {
    Values values = work.load(in_batch(work, index));
    if (operation == conjugate_transpose) conjugate(values);
    if (operation == as_stored) return values;
    return transposed(values, stored.axes[0].count);
  }
};

// `rows` and `columns` are those after the operation.
BlasMatrix blas_matrix(std::string_view name, Word address, ElementType type, int operation, int rows,
                       int columns, int leading) {
  require(operation >= as_stored && operation <= conjugate_transpose,
          "an operation is none of CUBLAS_OP_N, CUBLAS_OP_T and CUBLAS_OP_C");
  require(rows >= 0 && columns >= 0, "a size is negative");
  if (operation != as_stored) std::swap(rows, columns);
  const std::string parameter = fmt::format("ld{:c}", static_cast<char>(name[0] - 'A' + 'a'));
  require_leading_dimension(name, parameter, leading, rows);
  return {{.name = name,
           .address = address,
           .type = type,
           .axes = {{{rows, 1}, {columns, leading}}},
           .shape = fmt::format("{} by {} with {} = {}", rows, columns, parameter, leading),
           .hint = leading_dimension_hint},
          operation};
}

// C = alpha * A * B + beta * C, for each of a batch.
struct Multiplication {
  BlasMatrix a;
  BlasMatrix b;
  BlasMatrix c;
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;
  int batch = 1;
  BlasScalar alpha;
  BlasScalar beta;

  void operator()(LibraryWork& work) const {
    const Values of_product = alpha.load(work);
    const Values of_old = beta.load(work);
    for (int index = 0; index < batch; ++index) {
      const DeviceArray target = c.in_batch(work, index);
      Values sum = of_old.is_zero() ? work.zeros_for(target) : work.load(target);
      scale(sum, of_old);
      if (k > 0 && !of_product.is_zero()) {
        const Values left = a.load(work, index);
        const Values right = b.load(work, index);
        work.charge(static_cast<double>(m * n) * static_cast<double>(k) * (left.is_complex() ? 4 : 1));
        add_scaled(sum, of_product, product(left, right, m, n));
      }
      work.store(target, sum);
    }
  }
};

struct GemmTypes {
  ElementType factors;
  ElementType result;
  ElementType scalars;
};

// What all forms of gemm take.
struct GemmArguments {
  struct Matrix {
    Word address;
    int leading;
    std::int64_t stride = 0;
  };

  Word handle;
  int transa, transb, m, n, k;
  Word alpha;
  Matrix a, b;
  Word beta;
  Matrix c;
  int batch = 1;
};

void issue_gemm(Runtime& runtime, const GemmArguments& given, std::optional<GemmTypes> named_types = {}) {
  const BlasContext& context = blas_context(runtime, given.handle);
  const GemmTypes types =
      named_types ? *named_types : GemmTypes{blas_type(runtime), blas_type(runtime), blas_type(runtime)};
  const auto matrix = [&](std::string_view name, GemmArguments::Matrix argument, ElementType type,
                          int operation, int rows, int columns) {
    BlasMatrix made = blas_matrix(name, argument.address, type, operation, rows, columns, argument.leading);
    made.batch_stride = argument.stride;
    made.is_listed = contains(runtime.call.name, "emmBatched");
    if (contains(runtime.call.name, "Strided"))
      made.stored.shape +=
          fmt::format(", in a batch of {} with stride{} = {}", given.batch, name, argument.stride);
    return made;
  };
  Multiplication gemm{.a = matrix("A", given.a, types.factors, given.transa, given.m, given.k),
                      .b = matrix("B", given.b, types.factors, given.transb, given.k, given.n),
                      .c = matrix("C", given.c, types.result, as_stored, given.m, given.n),
                      .m = static_cast<std::size_t>(given.m),
                      .n = static_cast<std::size_t>(given.n),
                      .k = static_cast<std::size_t>(given.k),
                      .batch = given.batch};
  require(given.batch >= 0, "the size of the batch is negative");
  if (given.m == 0 || given.n == 0 || given.batch == 0) return;
  gemm.alpha = blas_coefficient(runtime, context, "alpha", given.alpha, types.scalars);
  gemm.beta = blas_coefficient(runtime, context, "beta", given.beta, types.scalars);
  const double m = given.m;
  const double n = given.n;
  const double k = given.k;
  const LibraryCall size{given.batch * m * n * k * (types.factors.is_complex ? 8 : 2),
                         given.batch * ((m + n) * k * types.factors.bytes() + m * n * types.result.bytes()),
                         types.factors.part_bytes()};
  issue_library_job(runtime, {.stream = context.stream, .body = std::move(gemm), .size = size});
}

void blas_gemm(Runtime& runtime, Word handle, int transa, int transb, int m, int n, int k, Word alpha, Word a,
               int lda, Word b, int ldb, Word beta, Word c, int ldc, int batch) {
  issue_gemm(runtime, {handle,
                       transa,
                       transb,
                       m,
                       n,
                       k,
                       alpha,
                       {a, lda},
                       {b, ldb},
                       beta,
                       {c, ldc},
                       runtime.call.name.ends_with("Batched") ? batch : 1});
}

void blas_gemm_strided(Runtime& runtime, Word handle, int transa, int transb, int m, int n, int k, Word alpha,
                       Word a, int lda, std::int64_t stride_a, Word b, int ldb, std::int64_t stride_b,
                       Word beta, Word c, int ldc, std::int64_t stride_c, int batch) {
  issue_gemm(runtime, {handle,
                       transa,
                       transb,
                       m,
                       n,
                       k,
                       alpha,
                       {a, lda, stride_a},
                       {b, ldb, stride_b},
                       beta,
                       {c, ldc, stride_c},
                       batch});
}

ElementType element_type_named(Runtime& runtime, int data_type) {
  using Part = ElementType::Part;
  switch (data_type) {
    case CUDA_R_16F: return {Part::half};
    case CUDA_R_16BF: return {Part::bfloat};
    case CUDA_R_32F: return {Part::single};
    case CUDA_R_64F: return {Part::twice};
    case CUDA_C_32F: return {Part::single, true};
    case CUDA_C_64F: return {Part::twice, true};
    case CUDA_R_8I: return {Part::int8};
    case CUDA_R_32I: return {Part::int32};
    default: runtime.stop_unsupported(fmt::format("{} with the data type {}", runtime.call.name, data_type));
  }
}

constexpr int compute_in_single = 68;

// The modes that allow less precision get all of it.
ElementType::Part part_computed_in(Runtime& runtime, int compute_type) {
  using Part = ElementType::Part;
  static const std::map<int, Part> parts = {
      {64, Part::half},   {65, Part::half},   {compute_in_single, Part::single},
      {69, Part::single}, {74, Part::single}, {75, Part::single},
      {77, Part::single}, {78, Part::single}, {70, Part::twice},
      {71, Part::twice},  {79, Part::twice},  {72, Part::int32},
      {73, Part::int32}};
  // C programs may still pass a data type here.
  return parts.contains(compute_type) ? parts.at(compute_type)
                                      : element_type_named(runtime, compute_type).part;
}

GemmTypes gemm_types(Runtime& runtime, int a_type, int b_type, int c_type, int compute_type) {
  using Part = ElementType::Part;
  const ElementType factors = element_type_named(runtime, a_type);
  const ElementType result = element_type_named(runtime, c_type);
  const ElementType scalars{part_computed_in(runtime, compute_type), result.is_complex};
  const bool is_short = factors.part == Part::half || factors.part == Part::bfloat;
  const bool is_uniform = factors == result && result == scalars && !(factors == ElementType{Part::int32});
  const bool is_widened = scalars == ElementType{Part::single} && (is_short || factors.part == Part::int8) &&
                          (result == scalars || (is_short && result == factors));
  const bool is_integer = factors.part == Part::int8 && result.part == Part::int32 && result == scalars;
  if (a_type != b_type || !(is_uniform || is_widened || is_integer)) {
    throw LibraryError{
        blas_not_supported, "the types of A, B and C and the compute type do not go together",
        "A and B have one type. With half or bfloat16 factors and CUBLAS_COMPUTE_32F, C has their "
        "type or is float; alpha and beta have the compute type."};
  }
  return {factors, result, scalars};
}

// GemmBatchedEx has the size of the batch before the compute type, and SgemmEx has neither.
void blas_gemm_ex(Runtime& runtime, Word handle, int transa, int transb, int m, int n, int k, Word alpha,
                  Word a, int a_type, int lda, Word b, int b_type, int ldb, Word beta, Word c, int c_type,
                  int ldc, int next, int after_next) {
  const bool is_batched = runtime.call.name == "cublasGemmBatchedEx";
  const int compute_type = runtime.call.name == "cublasSgemmEx" ? compute_in_single
                           : is_batched                         ? after_next
                                                                : next;
  issue_gemm(
      runtime,
      {handle, transa, transb, m, n, k, alpha, {a, lda}, {b, ldb}, beta, {c, ldc}, is_batched ? next : 1},
      gemm_types(runtime, a_type, b_type, c_type, compute_type));
}

void blas_gemm_strided_ex(Runtime& runtime, Word handle, int transa, int transb, int m, int n, int k,
                          Word alpha, Word a, int a_type, int lda, std::int64_t stride_a, Word b, int b_type,
                          int ldb, std::int64_t stride_b, Word beta, Word c, int c_type, int ldc,
                          std::int64_t stride_c, int batch, int compute_type) {
  issue_gemm(runtime,
             {handle,
              transa,
              transb,
              m,
              n,
              k,
              alpha,
              {a, lda, stride_a},
              {b, ldb, stride_b},
              beta,
              {c, ldc, stride_c},
              batch},
             gemm_types(runtime, a_type, b_type, c_type, compute_type));
}

// Here m and n are the sizes of A as it is stored.
void blas_gemv(Runtime& runtime, Word handle, int trans, int m, int n, Word alpha, Word a, int lda, Word x,
               int incx, Word beta, Word y, int incy) {
  const BlasContext& context = blas_context(runtime, handle);
  const ElementType type = blas_type(runtime);
  if (trans != as_stored) std::swap(m, n);
  Multiplication gemv{.a = blas_matrix("A", a, type, trans, m, n, lda),
                      .b = {blas_vector("x", x, type, n, incx)},
                      .c = {blas_vector("y", y, type, m, incy)},
                      .m = static_cast<std::size_t>(m),
                      .n = 1,
                      .k = static_cast<std::size_t>(n)};
  if (m == 0 || n == 0) return;
  gemv.alpha = blas_coefficient(runtime, context, "alpha", alpha, type);
  gemv.beta = blas_coefficient(runtime, context, "beta", beta, type);
  issue_library_job(runtime, {.stream = context.stream, .body = std::move(gemv)});
}

void blas_ger(Runtime& runtime, Word handle, int m, int n, Word alpha, Word x, int incx, Word y, int incy,
              Word a, int lda) {
  const BlasContext& context = blas_context(runtime, handle);
  const ElementType type = blas_type(runtime);
  Multiplication ger{.a = {blas_vector("x", x, type, m, incx)},
                     .b = {blas_vector("y", y, type, n, incy)},
                     .c = blas_matrix("A", a, type, as_stored, m, n, lda),
                     .m = static_cast<std::size_t>(m),
                     .n = static_cast<std::size_t>(n),
                     .k = 1};
  if (m == 0 || n == 0) return;
  ger.alpha = blas_coefficient(runtime, context, "alpha", alpha, type);
  ger.beta.on_host.real = {1};
  issue_library_job(runtime, {.stream = context.stream, .body = std::move(ger)});
}

void blas_geam(Runtime& runtime, Word handle, int transa, int transb, int m, int n, Word alpha_at, Word a_at,
               int lda, Word beta_at, Word b_at, int ldb, Word c_at, int ldc) {
  const BlasContext& context = blas_context(runtime, handle);
  const ElementType type = blas_type(runtime);
  const BlasMatrix a = blas_matrix("A", a_at, type, transa, m, n, lda);
  const BlasMatrix b = blas_matrix("B", b_at, type, transb, m, n, ldb);
  const DeviceArray c = blas_matrix("C", c_at, type, as_stored, m, n, ldc).stored;
  if (m == 0 || n == 0) return;
  const BlasScalar alpha = blas_coefficient(runtime, context, "alpha", alpha_at, type);
  const BlasScalar beta = blas_coefficient(runtime, context, "beta", beta_at, type);
  require((c_at != a_at || (transa == as_stored && lda == ldc)) &&
              (c_at != b_at || (transb == as_stored && ldb == ldc)),
          "C may be the same as A or B only if that is not transposed and has the same leading dimension");
  const auto body = [=](LibraryWork& work) {
    Values sum = work.zeros_for(c);
    if (const Values factor = alpha.load(work); !factor.is_zero()) add_scaled(sum, factor, a.load(work));
    if (const Values factor = beta.load(work); !factor.is_zero()) add_scaled(sum, factor, b.load(work));
    work.store(c, sum);
  };
  issue_library_job(runtime, {.stream = context.stream, .body = body});
}

}  // namespace

std::span<const RuntimeCall> blas_matrix_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      WARPGRADE_BLAS_CALLS("gemv_v2", blas_gemv),
      WARPGRADE_BLAS_CALLS("geam", blas_geam),
      WARPGRADE_BLAS_CALLS("gemm_v2", blas_gemm),
      WARPGRADE_BLAS_CALLS("gemmBatched", blas_gemm),
      WARPGRADE_BLAS_CALLS("gemmStridedBatched", blas_gemm_strided),
      library_call<cublas, blas_ger>("cublasSger_v2"),
      library_call<cublas, blas_ger>("cublasDger_v2"),
      library_call<cublas, blas_gemm>("cublasHgemm"),
      library_call<cublas, blas_gemm>("cublasHgemmBatched"),
      library_call<cublas, blas_gemm_strided>("cublasHgemmStridedBatched"),
      library_call<cublas, blas_gemm_ex>("cublasSgemmEx"),
      library_call<cublas, blas_gemm_ex>("cublasGemmEx"),
      library_call<cublas, blas_gemm_ex>("cublasGemmBatchedEx"),
      library_call<cublas, blas_gemm_strided_ex>("cublasGemmStridedBatchedEx"),
  });
  return table;
}

}  // namespace warpgrade::sim
