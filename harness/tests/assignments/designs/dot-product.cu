// Dot products, chosen by DESIGN.
#include <cuda_fp16.h>

#include <numeric>
#include <vector>

constexpr int threads = DESIGN == 1 ? 64 : 1024;
constexpr int blocks = DESIGN == 4 ? 1 : 32;

__global__ void block_sums(const float* a, const float* b, int n, float* sums) {
  __shared__ float slots[threads];
  const int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * threads + t; i < n; i += gridDim.x * threads) {
    const float product = b != nullptr ? a[i] * b[i] : a[i];
    if (DESIGN == 3) atomicAdd(&sums[blockIdx.x], product);
    sum += DESIGN == 5 ? __half2float(__float2half(product)) : product;
  }
  if (DESIGN == 3) return;
  if (DESIGN == 2) {
    // One thread adds up the warps' sums.
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
    if (t % 32 == 0) slots[t / 32] = sum;
    __syncthreads();
    for (int warp = 1; t == 0 && warp < threads / 32; ++warp) slots[0] += slots[warp];
  } else {
    slots[t] = sum;
    for (int step = 1; step < threads; step *= 2) {
      __syncthreads();
      if (t % (2 * step) == 0) slots[t] += slots[t + step];
    }
  }
  if (t == 0) sums[blockIdx.x] = slots[0];
}

float dot_product(const float* a, const float* b, int n) {
  float* sums = nullptr;
  cudaMalloc(&sums, (blocks + 1) * sizeof(float));
  cudaMemset(sums, 0, (blocks + 1) * sizeof(float));
  block_sums<<<blocks, threads>>>(a, b, n, sums);
  if (DESIGN == 2) block_sums<<<1, threads>>>(sums, nullptr, blocks, sums + blocks);
  std::vector<float> parts(blocks + 1);
  cudaMemcpy(parts.data(), sums, parts.size() * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(sums);
  return DESIGN == 2 ? parts.back() : std::accumulate(parts.begin(), parts.end(), 0.0);
}
