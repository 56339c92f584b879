// The dot product of two vectors: each block adds up its share as a tree, and an atomic joins the blocks.
#include <algorithm>

constexpr int block_size = 256;  // a power of two, so that halving reaches 1
constexpr int per_thread = 4;    // memory is kept busy only if each thread asks for several values at once
constexpr int tile = per_thread * block_size;
constexpr int most_blocks = 2048;  // enough to fill a large GPU

__device__ float total;

__global__ void add_products(const float* a, const float* b, int n) {
  __shared__ float sums[block_size];
  const int t = threadIdx.x;

  // The grid steps through the vectors, a tile for each block, so every load is coalesced.
  float sum = 0.0f;
  for (int start = blockIdx.x * tile; start < n; start += gridDim.x * tile) {
    float from_a[per_thread] = {};
    float from_b[per_thread] = {};
    for (int j = 0; j < per_thread; ++j) {
      const int i = start + j * block_size + t;
      if (i < n) {
        from_a[j] = a[i];
        from_b[j] = b[i];
      }
    }
    for (int j = 0; j < per_thread; ++j) sum += from_a[j] * from_b[j];
  }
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

  const int blocks = std::min((n + tile - 1) / tile, most_blocks);
  add_products<<<blocks, block_size>>>(a, b, n);

  cudaMemcpyFromSymbol(&result, total, sizeof result);  // waits for the kernel
  return result;
}
