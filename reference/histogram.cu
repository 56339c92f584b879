// Counts how often each byte occurs. Each block counts in shared memory, where atomics are cheap and
// only its own threads compete, and adds its counts to the result once.
#include <algorithm>

constexpr int bin_count = 256;
constexpr int block_size = 256;
constexpr int most_blocks = 1024;

__global__ void count_bytes(const unsigned char* data, int n, unsigned int* bins) {
  __shared__ unsigned int counts[bin_count];
  for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();  // every count is zero

  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) atomicAdd(&counts[data[i]], 1);
  __syncthreads();  // every count is final

  for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) atomicAdd(&bins[bin], counts[bin]);
}

void histogram(const unsigned char* data, int n, unsigned int* bins) {
  cudaMemset(bins, 0, bin_count * sizeof(unsigned int));
  const int blocks = std::min((n + block_size - 1) / block_size, most_blocks);
  count_bytes<<<blocks, block_size>>>(data, n, bins);
}
