// Calls of cuBLAS, cuRAND and cuFFT.
#include <cublas_v2.h>
#include <cufftXt.h>
#include <curand.h>

#include "scenario.cuh"

constexpr auto N = CUBLAS_OP_N;
const float one = 1, zero = 0;

struct Blas {
  cublasHandle_t handle = nullptr;

  Blas() { cublasCreate(&handle); }
  ~Blas() { cublasDestroy(handle); }
  operator cublasHandle_t() const { return handle; }
};

// C is 4 by 2, A is 4 by 3, and B is 3 by 2.
void multiply(int lda, int c_size = 8, float beta = 0) {
  Buffer<float> a(12), b(6), c(c_size, false);
  // expect leading_dimension_too_large: error out-of-bounds
  // expect leading_dimension_too_small: error out-of-bounds
  // expect product_too_small: error out-of-bounds
  // expect adding_to_fresh_product: error uninitialized-read
  cublasSgemm(Blas(), N, N, 4, 2, 3, &one, a, lda, b, 3, &beta, c, 4);
  if (lda >= 4) verify(c.at(5) == 0 || beta != 0);
}

SCENARIO(right_product) {
  multiply(4);
}
SCENARIO(leading_dimension_too_large) {
  multiply(5);
}
SCENARIO(leading_dimension_too_small) {
  multiply(3);
}
SCENARIO(product_too_small) {
  multiply(4, 7);
}
SCENARIO(adding_to_fresh_product) {
  multiply(4, 8, 1);
}

// The last row of A is never written.
void multiply_padded(int row) {
  Buffer<float> a(12, false), b(6), c(8);
  cudaMemset2D(a, 16, 0, 12, 3);
  // expect undefined_row_used: error uninitialized-read
  cublasSgemm(Blas(), N, N, 4, 2, 3, &one, a, 4, b, 3, &zero, c, 4);
  c.at(4 + row);
}

SCENARIO(undefined_row_ignored) {
  multiply_padded(2);
}
SCENARIO(undefined_row_used) {
  multiply_padded(3);
}

SCENARIO(batch_too_long) {
  Buffer<float> a(8), c(8);
  // expect batch_too_long: error out-of-bounds
  cublasSgemmStridedBatched(Blas(), N, N, 2, 2, 2, &one, a, 2, 4, a, 2, 0, &zero, c, 2, 4, 3);
}

SCENARIO(pointers_on_the_host) {
  Buffer<float> a(4), c(4);
  float* const list[] = {a, c};
  // expect pointers_on_the_host: error out-of-bounds
  cublasSgemmBatched(Blas(), N, N, 2, 2, 2, &one, list, 2, list, 2, &zero, list + 1, 2, 1);
}

SCENARIO(result_on_the_device) {
  Buffer<float> x(8);
  // expect result_on_the_device: error host-access
  cublasSnrm2(Blas(), 4, x, 1, x + 4);
}

SCENARIO(vector_freed) {
  float* x = Buffer<float>(8);
  // expect vector_freed: error use-after-free
  cublasSscal(Blas(), 8, &one, x, 1);
}

SCENARIO(handle_destroyed) {
  const cublasHandle_t handle = Blas();
  // expect handle_destroyed: error api-error
  cublasSscal(handle, 8, &one, Buffer<float>(8), 1);
}

// Each stream takes every other element.
void scale_in_two_streams(int second_start) {
  Buffer<float> x(8);
  const Blas blas;
  cudaStream_t streams[2];
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreate(&streams[i]);
    cublasSetStream(blas, streams[i]);
    // expect streams_share_elements: error stream-race
    cublasSscal(blas, 3, &one, x + i * second_start, 2);
  }
}

SCENARIO(streams_interleave) {
  scale_in_two_streams(1);
}
SCENARIO(streams_share_elements) {
  scale_in_two_streams(2);
}

void scale_managed(bool waits) {
  float* x = nullptr;
  cudaMallocManaged(&x, sizeof(float));
  *x = 3;
  const Blas blas;
  // expect managed_result_not_awaited: error unsynchronized
  cublasSaxpy(blas, 1, &one, x, 1, x, 1);
  if (waits) cudaDeviceSynchronize();
  verify(*x == 6);
  cudaFree(x);
}

SCENARIO(managed_result_awaited) {
  scale_managed(true);
}
SCENARIO(managed_result_not_awaited) {
  scale_managed(false);
}

// The graph adds x to y, and in a second stream draws new numbers for x.
void launch_graph_twice(bool has_edge) {
  Buffer<float> x(4), y(4);
  const Blas blas;
  curandGenerator_t random = nullptr;
  cudaStream_t streams[2];
  cudaEvent_t event = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  const auto order = [&](int first, int second) {
    cudaEventRecord(event, streams[first]);
    cudaStreamWaitEvent(streams[second], event);
  };
  cudaEventCreate(&event);
  curandCreateGenerator(&random, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandSetStream(random, streams[1]);
  cublasSetStream(blas, streams[0]);
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  order(0, 1);
  curandGenerateUniform(random, x, 4);
  if (has_edge) order(1, 0);
  // expect graph_lacks_an_edge: error stream-race
  cublasSaxpy(blas, 4, &one, x, 1, y, 1);
  order(1, 0);
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  verify(y.at(0) == 0);
  cudaGraphLaunch(executable, streams[0]);
  const float first = x.at(0);
  cudaGraphLaunch(executable, streams[0]);
  verify(!has_edge || (x.at(0) != first && y.at(0) == first + x.at(0)));
}

SCENARIO(graph_of_library_calls) {
  launch_graph_twice(true);
}
SCENARIO(graph_lacks_an_edge) {
  launch_graph_twice(false);
}

SCENARIO(product_beyond_the_budget) {
  Buffer<float> a(1 << 20);
  // expect product_beyond_the_budget: error unsupported
  cublasSgemm(Blas(), N, N, 1024, 1024, 1024, &one, a, 1024, a, 1024, &zero, Buffer<float>(1 << 20), 1024);
}

void draw(size_t count) {
  curandGenerator_t random = nullptr;
  curandCreateGenerator(&random, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  // expect count_in_bytes: error out-of-bounds
  // expect negative_count: error out-of-bounds
  curandGenerateUniform(random, Buffer<float>(8), count);
  curandDestroyGenerator(random);
}

SCENARIO(count_in_bytes) {
  draw(32);
}
SCENARIO(negative_count) {
  draw(-8);
}

void transform_in_place(int floats, cufftType type = CUFFT_R2C) {
  Buffer<float> signal(floats);
  cufftHandle plan = 0;
  cufftPlan1d(&plan, 16, type, 1);
  // expect transform_without_padding: error out-of-bounds
  // expect plan_of_another_type: error api-error
  cufftExecR2C(plan, signal, reinterpret_cast<cufftComplex*>(signal.data));
  cufftDestroy(plan);
}

SCENARIO(transform_with_padding) {
  transform_in_place(18);
}
SCENARIO(transform_without_padding) {
  transform_in_place(16);
}
SCENARIO(plan_of_another_type) {
  transform_in_place(32, CUFFT_C2C);
}

// The second of two signals is 1, 2, 3, 4.
SCENARIO(plan_with_64_bit_sizes) {
  const float signals[] = {0, 1, 0, 2, 0, 3, 0, 4};
  Buffer<float> input(8);
  Buffer<cufftComplex> spectra(6, false);
  cudaMemcpy(input, signals, sizeof signals, cudaMemcpyHostToDevice);
  cufftHandle plan = 0;
  long long length = 4;
  size_t bytes = 0;
  cufftCreate(&plan);
  cufftXtMakePlanMany(plan, 1, &length, &length, 2, 1, CUDA_R_32F, &length, 1, 3, CUDA_C_32F, 2, &bytes,
                      CUDA_C_32F);
  cufftXtExec(plan, input, spectra, CUFFT_FORWARD);
  verify(spectra.at(3).x == 10 && spectra.at(4).x == -2 && spectra.at(4).y == 2);
  cufftDestroy(plan);
}
