// The dot product of two vectors: each block adds up its share as a tree, and an atomic joins the blocks.
#include <algorithm>

constexpr int block_size = 256;    // a power of two, so that halving reaches 1
constexpr int most_blocks = 2048;  // enough to fill a large GPU

__device__ float total;

__global__ void add_products(const float* a, const float* b, int n) {
  __shared__ float sums[block_size];
  const int t = threadIdx.x;

  // The whole grid steps through the vectors together, so every load is coalesced.
  float sum = 0.0f;
  for (int i = blockIdx.x * block_size + t; i < n; i += gridDim.x * block_size) sum += a[i] * b[i];
  sums[t] = sum;
  __syncthreads();

  // At each step the lower half of the remaining sums takes in the upper half.
  for (int half = block_size / 2; half > 0; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }

  if (t == 0) atomicAdd(&total, sums[0]);
}

float dot_product(const float* a, const float* b, int n) {
  float result = 0.0f;
  cudaMemcpyToSymbol(total, &result, sizeof result);  // it still holds the last call's sum

  const int blocks = std::min((n + block_size - 1) / block_size, most_blocks);
  add_products<<<blocks, block_size>>>(a, b, n);

  cudaMemcpyFromSymbol(&result, total, sizeof result);  // waits for the kernel
  return result;
}
