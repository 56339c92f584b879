// cuBLAS, cuRAND's host API and cuFFT, inside an NVTX range. With the argument "errors", their statuses for
// bad arguments.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cufft.h>
#include <curand.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <vector>

#define STATUS(...) std::printf("%s: %d\n", #__VA_ARGS__, static_cast<int>(__VA_ARGS__))
// Makes the call on fresh arrays a, b and c of that type, and prints c.
#define RESULT(type, ...)                                                 \
  {                                                                       \
    Array<type> a(1), b(2), c(3);                                         \
    std::printf("%s: %d\n", #__VA_ARGS__, static_cast<int>(__VA_ARGS__)); \
    c.print(sizeof(type) == 8 ? tolerance / 1000 : tolerance);            \
  }

constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
double tolerance = 0;
cublasHandle_t blas;

// It starts with small integers, so that cuBLAS's results are exact in any order of summation.
template <typename Part>
struct Array {
  static constexpr int size = 640;
  Part* data = nullptr;

  explicit Array(unsigned seed) {
    std::vector<Part> values;
    for (int i = 0; i < size; ++i) {
      seed = seed * 1664525 + 1013904223;
      values.push_back(static_cast<Part>(static_cast<int>(seed >> 20) % 9 - 4));
    }
    cudaMalloc(&data, size * sizeof(Part));
    cublasSetVector(size, sizeof(Part), values.data(), 1, data, 1);
  }
  ~Array() { cudaFree(data); }
  template <typename Other>
  operator Other*() const {
    return reinterpret_cast<Other*>(data);
  }

  // The first elements, and sums in which every element has a part.
  void print(double bound) const {
    std::vector<Part> values(size);
    cublasGetVector(size, sizeof(Part), data, 1, values.data(), 1);
    double sums[7] = {};
    for (int i = 0; i < size; ++i) sums[i % 7] += static_cast<double>(values[i]) * (i % 11 + 1) / 64;
    std::printf("  gives: ~ %g %g", bound, bound);
    for (int i = 0; i < 5; ++i) std::printf(" %.14g", static_cast<double>(values[i]));
    for (const double sum : sums) std::printf(" %.14g", sum);
    std::printf("\n");
  }
};

// Pointers to the three matrices of a batch, in another order than they lie in.
struct Batch {
  void** pointers = nullptr;

  template <typename Part>
  explicit Batch(const Array<Part>& array) {
    const void* list[] = {array.data + 128, array.data, array.data + 64};
    cudaMalloc(&pointers, sizeof list);
    cudaMemcpy(pointers, list, sizeof list, cudaMemcpyHostToDevice);
  }
  ~Batch() { cudaFree(pointers); }
  template <typename Other>
  operator Other* const*() const {
    return reinterpret_cast<Other* const*>(pointers);
  }
};

const float two = 2, three = 3, zero = 0;
const double two_d = 2, three_d = 3;
const cuComplex two_c = {2, -1}, three_c = {0, 3};
const cuDoubleComplex two_z = {2, -1}, three_z = {0, 3};
const __half two_h = 2, three_h = 3;
const int two_i = 2, three_i = 3;

void multiply_matrices() {
  RESULT(float, cublasSgemm(blas, N, N, 5, 4, 3, &two, a, 5, b, 3, &zero, c, 5))
  RESULT(float, cublasSgemm(blas, T, N, 21, 19, 23, &two, a, 25, b, 24, &three, c, 22))
  RESULT(float, cublasSgemm(blas, N, N, 5, 4, 0, &two, a, 5, b, 1, &three, c, 5))
  RESULT(double, cublasDgemm(blas, N, T, 5, 4, 3, &two_d, a, 6, b, 7, &three_d, c, 8))
  RESULT(float, cublasCgemm(blas, H, T, 5, 4, 3, &two_c, a, 6, b, 7, &three_c, c, 8))
  RESULT(double, cublasZgemm(blas, N, H, 5, 4, 3, &two_z, a, 6, b, 7, &three_z, c, 8))
  RESULT(__half, cublasHgemm(blas, T, T, 5, 4, 3, &two_h, a, 6, b, 7, &three_h, c, 8))
  RESULT(float, cublasSgemmStridedBatched(blas, N, T, 5, 4, 3, &two, a, 6, 20, b, 7, 0, &three, c, 8, 40, 3))
  RESULT(double,
         cublasZgemmStridedBatched(blas, N, T, 5, 4, 3, &two_z, a, 6, 20, b, 7, 30, &three_z, c, 8, 40, 3))
  RESULT(__half,
         cublasHgemmStridedBatched(blas, N, T, 5, 4, 3, &two_h, a, 6, 20, b, 7, 30, &three_h, c, 8, 40, 3))
  RESULT(float,
         cublasSgemmBatched(blas, N, T, 5, 4, 3, &two, Batch(a), 6, Batch(b), 7, &three, Batch(c), 8, 3))
  RESULT(double,
         cublasDgemmBatched(blas, T, N, 5, 4, 3, &two_d, Batch(a), 6, Batch(b), 7, &three_d, Batch(c), 8, 3))
  RESULT(float, cublasSgemv(blas, N, 5, 4, &two, a, 6, b, 2, &three, c, 3))
  RESULT(double, cublasDgemv(blas, T, 5, 4, &two_d, a, 6, b, -1, &three_d, c, 1))
  RESULT(float, cublasCgemv(blas, H, 5, 4, &two_c, a, 6, b, 1, &three_c, c, -2))
  RESULT(float, cublasSger(blas, 5, 4, &two, a, 2, b, 1, c, 7))
  RESULT(float, cublasSgeam(blas, T, N, 5, 4, &two, a, 6, &zero, nullptr, 5, c, 8))
  RESULT(double, cublasDgeam(blas, N, T, 5, 4, &two_d, c, 8, &three_d, b, 4, c, 8))
  RESULT(double, cublasZgeam(blas, H, T, 5, 4, &two_z, a, 6, &three_z, b, 4, c, 8))
}

void multiply_in_mixed_types() {
  constexpr auto any = CUBLAS_GEMM_DEFAULT;
  constexpr auto f16 = CUDA_R_16F, bf16 = CUDA_R_16BF, f32 = CUDA_R_32F, i8 = CUDA_R_8I, i32 = CUDA_R_32I;
  const Array<__half> halves(4);
  const Array<__nv_bfloat16> bfloats(5);
  const Array<signed char> bytes(6);
  RESULT(float, cublasGemmEx(blas, N, T, 8, 8, 16, &two, halves, f16, 8, halves, f16, 16, &three, c, f32, 8,
                             CUBLAS_COMPUTE_32F, any))
  RESULT(__half, cublasGemmEx(blas, N, T, 8, 8, 16, &two, a, f16, 8, b, f16, 16, &three, c, f16, 8, f32,
                              CUBLAS_GEMM_DEFAULT_TENSOR_OP))
  RESULT(__half, cublasGemmEx(blas, N, N, 8, 8, 4, &two_h, a, f16, 8, b, f16, 16, &three_h, c, f16, 8,
                              CUBLAS_COMPUTE_16F, any))
  RESULT(__nv_bfloat16, cublasGemmEx(blas, T, N, 8, 8, 4, &two, a, bf16, 8, b, bf16, 8, &three, c, bf16, 8,
                                     CUBLAS_COMPUTE_32F, any))
  RESULT(float, cublasGemmEx(blas, T, N, 8, 8, 16, &two, a, f32, 16, b, f32, 16, &three, c, f32, 8,
                             CUBLAS_COMPUTE_32F_FAST_TF32, any))
  RESULT(int, cublasGemmEx(blas, T, N, 8, 8, 16, &two_i, bytes, i8, 16, bytes, i8, 32, &three_i, c, i32, 8,
                           CUBLAS_COMPUTE_32I, any))
  RESULT(float,
         cublasSgemmEx(blas, N, N, 8, 8, 16, &two, bfloats, bf16, 8, bfloats, bf16, 16, &three, c, f32, 8))
  RESULT(float, cublasGemmBatchedEx(blas, N, N, 8, 4, 8, &two, Batch(halves), f16, 8, Batch(halves), f16, 16,
                                    &three, Batch(c), f32, 8, 3, CUBLAS_COMPUTE_32F, any))
  RESULT(float, cublasGemmStridedBatchedEx(blas, N, N, 8, 4, 8, &two, halves, f16, 8, 64, halves, f16, 16, 8,
                                           &three, c, f32, 8, 40, 3, CUBLAS_COMPUTE_32F, any))
}

void use_vectors() {
  RESULT(float, cublasSaxpy(blas, 100, &two, a, 3, c, -2))
  RESULT(double, cublasZaxpy(blas, 100, &two_z, a, 1, c, 1))
  RESULT(double, cublasDscal(blas, 100, &three_d, c, 2))
  RESULT(float, cublasSscal(blas, 100, &three, c, -1))
  RESULT(float, cublasCscal(blas, 100, &two_c, c, 1))
  RESULT(float, cublasCsscal(blas, 100, &three, c, 1))
  RESULT(float, cublasScopy(blas, 100, a, -1, c, 1))
  RESULT(float, cublasScopy(blas, 100, a, 0, c, 2))
  RESULT(double, cublasDswap(blas, 100, c, 2, a, 3))
  const Array<float> x(7), y(8);
  float real = -1;
  int index = -1;
  STATUS((cublasSdot(blas, 300, x, 2, y, -1, &real), real));
  STATUS((cublasSdot(blas, 0, x, 2, y, -1, &real), real));
  STATUS((cublasSasum(blas, 300, x, 2, &real), real));
  STATUS((cublasSnrm2(blas, 300, x, 1, &real), 100 * real));
  STATUS((cublasIsamax(blas, 300, x, 2, &index), index));
  STATUS((cublasIsamin(blas, 300, x, 1, &index), index));
  STATUS((cublasIsamax(blas, 0, x, 1, &index), index));

  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cublasSetStream(blas, stream);
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  tolerance = 1e-6;
  RESULT(double, cublasDdot(blas, 300, a, 1, b, 2, c))
  RESULT(float, cublasCdotu(blas, 300, a, 1, b, 1, c))
  RESULT(double, cublasZdotc(blas, 300, a, 1, b, 1, c))
  RESULT(double, cublasDnrm2(blas, 300, a, 2, c))
  RESULT(float, cublasScnrm2(blas, 300, a, 1, c))
  RESULT(double, cublasDzasum(blas, 300, a, 1, c))
  RESULT(int, cublasIcamax(blas, 300, x, 1, c))
  RESULT(float, cublasSaxpy(blas, 300, x, a, 1, c, 1))
  RESULT(float, cublasSgemm(blas, N, N, 5, 4, 3, x, a, 5, b, 3, y, c, 5))
  cublasPointerMode_t mode{};
  cublasMath_t math{};
  cudaStream_t in_use = nullptr;
  STATUS((cublasGetPointerMode(blas, &mode), mode));
  STATUS((cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH), cublasGetMathMode(blas, &math), math));
  STATUS((cublasGetStream(blas, &in_use), in_use == stream));
  cublasSetStream(blas, nullptr);
  cudaStreamDestroy(stream);

  float host[60] = {};
  RESULT(float, (cublasGetMatrix(4, 5, 4, a, 9, host, 6), cublasSetMatrix(3, 6, 4, host, 5, c, 7)))
  RESULT(float, (cublasGetVector(20, 4, a, 3, host, 2), cublasSetVector(15, 4, host, 4, c, 1)))
}

void draw_numbers() {
  tolerance = 1e-4;
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10,
                                     CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_QUASI_SOBOL32}) {
    curandGenerator_t random = nullptr;
    STATUS(curandCreateGenerator(&random, type));
    STATUS(type == CURAND_RNG_QUASI_SOBOL32 ? curandSetQuasiRandomGeneratorDimensions(random, 2)
                                            : curandSetPseudoRandomGeneratorSeed(random, 1234));
    if (type != CURAND_RNG_PSEUDO_MTGP32) STATUS(curandSetGeneratorOffset(random, 4000));
    RESULT(unsigned, curandGenerate(random, c, 600))
    RESULT(float, curandGenerateUniform(random, c, 602))
    RESULT(float, curandGenerateNormal(random, c, 600, 3, 2))
    RESULT(float, curandGenerateLogNormal(random, c, 600, 1, 0.5F))
    RESULT(double, curandGenerateUniformDouble(random, c, 600))
    RESULT(double, curandGenerateNormalDouble(random, c, 600, 3, 2))
    RESULT(unsigned, curandGeneratePoisson(random, c, 600, 4.5))
    curandDestroyGenerator(random);
  }
  curandGenerator_t on_host = nullptr;
  unsigned numbers[3] = {};
  curandCreateGeneratorHost(&on_host, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  STATUS((curandGenerate(on_host, numbers, 3), numbers[2]));
  curandDestroyGenerator(on_host);
}

// Makes the plan, runs it and destroys it.
#define TRANSFORM(type, make, ...)  \
  RESULT(type, (make, __VA_ARGS__)) \
  cufftDestroy(plan);

void transform() {
  tolerance = 2e-4;
  cufftHandle plan = 0;
  size_t bytes = 0;
  int sizes[] = {4, 6}, inner[] = {5, 7}, outer[] = {4, 8}, box[] = {3, 2, 4}, around[] = {3, 3, 5};
  TRANSFORM(float, cufftPlan1d(&plan, 64, CUFFT_C2C, 3), cufftExecC2C(plan, a, c, CUFFT_FORWARD))
  TRANSFORM(float, cufftPlan1d(&plan, 1, CUFFT_C2C, 3), cufftExecC2C(plan, a, c, CUFFT_FORWARD))
  TRANSFORM(float, cufftPlan1d(&plan, 45, CUFFT_C2C, 1), cufftExecC2C(plan, c, c, CUFFT_INVERSE))
  TRANSFORM(double, cufftPlan1d(&plan, 149, CUFFT_Z2Z, 2), cufftExecZ2Z(plan, a, c, CUFFT_INVERSE))
  TRANSFORM(double, cufftPlan1d(&plan, 134, CUFFT_D2Z, 2), cufftExecD2Z(plan, a, c))
  TRANSFORM(float, cufftPlan1d(&plan, 15, CUFFT_R2C, 4), cufftExecR2C(plan, a, c))
  TRANSFORM(float, cufftPlan1d(&plan, 16, CUFFT_R2C, 4), cufftExecR2C(plan, c, c))
  TRANSFORM(float, cufftPlan2d(&plan, 6, 10, CUFFT_C2C), cufftExecC2C(plan, a, c, CUFFT_FORWARD))
  TRANSFORM(float, cufftPlan2d(&plan, 6, 9, CUFFT_R2C), cufftExecR2C(plan, c, c))
  TRANSFORM(double, cufftPlan3d(&plan, 3, 4, 5, CUFFT_Z2Z), cufftExecZ2Z(plan, c, c, CUFFT_INVERSE))
  TRANSFORM(double, cufftPlan3d(&plan, 3, 4, 6, CUFFT_D2Z), cufftExecD2Z(plan, a, c))
  TRANSFORM(float, cufftPlanMany(&plan, 2, sizes, nullptr, 9, 9, nullptr, 9, 9, CUFFT_C2C, 3),
            cufftExecC2C(plan, a, c, CUFFT_FORWARD))
  TRANSFORM(float, cufftPlanMany(&plan, 2, sizes, inner, 2, 75, outer, 3, 1, CUFFT_C2C, 3),
            cufftExecC2C(plan, a, c, CUFFT_FORWARD))
  TRANSFORM(float, cufftPlanMany(&plan, 2, sizes, inner, 1, 40, outer, 1, 33, CUFFT_R2C, 3),
            cufftExecR2C(plan, a, c))
  TRANSFORM(float, cufftPlanMany(&plan, 1, sizes, sizes, 6, 1, sizes, 6, 1, CUFFT_C2C, 6),
            cufftExecC2C(plan, c, c, CUFFT_FORWARD))
  TRANSFORM(double, cufftPlanMany(&plan, 3, box, around, 2, 100, box, 1, 30, CUFFT_Z2Z, 2),
            cufftExecZ2Z(plan, a, c, CUFFT_FORWARD))
  TRANSFORM(float, (cufftCreate(&plan), cufftMakePlan2d(plan, 4, 8, CUFFT_C2C, &bytes)),
            cufftExecC2C(plan, a, c, CUFFT_INVERSE))

  // A transform to real numbers needs a spectrum that has their symmetry.
  cufftHandle back = 0;
  TRANSFORM(float, (cufftPlan1d(&plan, 15, CUFFT_R2C, 3), cufftPlan1d(&back, 15, CUFFT_C2R, 3)),
            cufftExecR2C(plan, a, b), cufftExecC2R(back, b, c), cufftDestroy(back))
  TRANSFORM(float, (cufftPlan2d(&plan, 5, 8, CUFFT_R2C), cufftPlan2d(&back, 5, 8, CUFFT_C2R)),
            cufftExecR2C(plan, a, b), cufftExecC2R(back, b, c), cufftDestroy(back))
  float rows[24 * 6] = {};
  TRANSFORM(double, (cufftPlan3d(&plan, 3, 4, 6, CUFFT_D2Z), cufftPlan3d(&back, 3, 4, 6, CUFFT_Z2D)),
            cufftExecD2Z(plan, a, a), cufftExecZ2D(back, a, a), cufftDestroy(back),
            cublasGetMatrix(6, 12, 8, a, 8, rows, 6), cublasSetVector(72, 8, rows, 1, c, 1))
}

void make_errors() {
  const Array<float> a(1), b(2), c(3);
  float host[16] = {};
  constexpr auto f16 = CUDA_R_16F, f32 = CUDA_R_32F;
  for (int status = 0; status <= 17; ++status) {
    const auto code = static_cast<cublasStatus_t>(status);
    std::printf("%s, %s\n", cublasGetStatusName(code), cublasGetStatusString(code));
  }
  STATUS(cublasSgemm(nullptr, N, N, 5, 4, 3, &two, a, 5, b, 3, &zero, c, 5));
  STATUS(cublasSgemm(blas, N, N, 5, 4, 3, &two, a, 3, b, 3, &zero, c, 5));
  STATUS(cublasSgemm(blas, N, T, 5, 4, 3, &two, a, 5, b, 3, &zero, c, 5));
  STATUS(cublasSgemm(blas, N, N, 5, 4, 3, &two, a, 5, b, 3, &zero, c, 4));
  STATUS(cublasSgemm(blas, N, N, -5, 4, 3, &two, a, 5, b, 3, &zero, c, 5));
  STATUS(cublasSgemm(blas, N, N, 0, 4, 3, &two, a, 0, b, 3, &zero, c, 0));
  STATUS(cublasSgemm(blas, N, N, 5, 4, 0, &two, a, 5, b, 0, &zero, c, 5));
  STATUS(cublasSgemm(blas, N, N, 5, 1, 3, &two, a, 5, b, 1, &zero, c, 1));
  STATUS(cublasSgemm(blas, static_cast<cublasOperation_t>('N'), N, 5, 4, 3, &two, a, 5, b, 3, &zero, c, 5));
  STATUS(cublasSgemm(blas, N, N, 5, 4, 3, nullptr, a, 5, b, 3, &zero, c, 5));
  STATUS(cublasSgemmStridedBatched(blas, N, N, 5, 4, 3, &two, a, 5, 0, b, 3, 0, &zero, c, 5, 20, -1));
  STATUS(cublasSgemmStridedBatched(blas, N, N, 5, 4, 3, &two, a, 4, 0, b, 3, 0, &zero, c, 5, 20, 2));
  STATUS(cublasSgemv(blas, T, 5, 4, &two, a, 4, b, 1, &three, c, 1));
  STATUS(cublasSgemv(blas, N, 5, 4, &two, a, 5, b, 0, &three, c, 1));
  STATUS(cublasSgeam(blas, T, N, 4, 4, &two, c, 4, &zero, b, 4, c, 4));
  STATUS(cublasSgeam(blas, N, T, 4, 4, &two, a, 4, &zero, c, 4, c, 4));
  STATUS(cublasSgeam(blas, T, N, 5, 4, &two, a, 4, &zero, nullptr, 4, c, 5));
  STATUS(cublasSgeam(blas, T, N, 5, 4, &two, a, 3, &zero, b, 5, c, 5));
  STATUS(cublasGemmEx(blas, N, N, 8, 8, 8, &two, a, f16, 8, b, f32, 8, &zero, c, f32, 8, CUBLAS_COMPUTE_32F,
                      CUBLAS_GEMM_DEFAULT));
  STATUS(cublasGemmEx(blas, N, N, 8, 8, 8, &two, a, f16, 8, b, f16, 8, &zero, c, f32, 8, CUBLAS_COMPUTE_16F,
                      CUBLAS_GEMM_DEFAULT));
  STATUS(cublasGemmEx(blas, N, N, 8, 8, 8, &two, a, f32, 8, b, f32, 8, &zero, c, f16, 8, CUBLAS_COMPUTE_32F,
                      CUBLAS_GEMM_DEFAULT));
  STATUS(cublasSaxpy(blas, -1, &two, a, 1, c, 1));
  STATUS(cublasSetPointerMode(blas, static_cast<cublasPointerMode_t>(2)));
  STATUS(cublasSetVector(4, 4, host, 0, c, 1));
  STATUS(cublasSetVector(0, 4, host, 1, c, 1));
  STATUS(cublasSetVector(4, 4, host, 1, nullptr, 1));
  STATUS(cublasSetVector(4, 4, a, 1, c, 1));
  STATUS(cublasGetVector(4, 4, host + 8, 1, host, 1));
  STATUS(cublasSetMatrix(4, 4, 4, host, 3, c, 4));
  STATUS(cublasSetMatrix(4, 1, 4, host, 1, c, 1));
  STATUS(cublasGetMatrix(-4, 4, 4, c, 4, host, 4));

  curandGenerator_t random = nullptr;
  STATUS(curandCreateGenerator(&random, static_cast<curandRngType_t>(7)));
  STATUS(curandCreateGenerator(&random, CURAND_RNG_PSEUDO_DEFAULT));
  STATUS(curandGenerateUniform(nullptr, c, 4));
  STATUS(curandGenerateUniform(random, c, 0));
  STATUS(curandGenerateNormal(random, c, 7, 0, 1));
  STATUS(curandGenerateLongLong(random, c, 8));
  STATUS(curandSetQuasiRandomGeneratorDimensions(random, 2));
  STATUS(curandGeneratePoisson(random, c, 8, -1));

  cufftHandle plan = 0;
  int sizes[] = {4, 4, 4, 4}, smaller[] = {4, 3};
  STATUS(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  STATUS(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));
  STATUS(cufftPlan1d(&plan, 8, static_cast<cufftType>(1), 1));
  STATUS(cufftPlanMany(&plan, 4, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&plan, 2, sizes, smaller, 1, 16, sizes, 1, 16, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&plan, 2, sizes, sizes, 0, 16, sizes, 1, 16, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&plan, 2, sizes, sizes, 1, 0, sizes, 1, 0, CUFFT_C2C, 1));
  STATUS(cufftExecC2C(12345, a, c, CUFFT_FORWARD));
  STATUS((cufftCreate(&plan), cufftExecC2C(plan, a, c, CUFFT_FORWARD)));
  STATUS(cufftPlan1d(&plan, 8, CUFFT_C2C, 1));
  STATUS(cufftExecC2C(plan, a, c, 0));
  STATUS(cufftExecR2C(plan, a, c));
  STATUS(cufftExecZ2Z(plan, a, c, CUFFT_FORWARD));
  STATUS(cufftDestroy(plan));
  STATUS(cufftDestroy(plan));
}

int main(int count, char**) {
  nvtxRangePushA("libraries");
  cublasCreate(&blas);
  if (count > 1) {
    make_errors();
  } else {
    multiply_matrices();
    multiply_in_mixed_types();
    use_vectors();
    draw_numbers();
    transform();
  }
  cublasDestroy(blas);
  nvtxRangePop();
}
