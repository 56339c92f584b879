// A histogram that also counts what lies past the end of its data: one element through a loop's bound, or
// the rest of a tile through a missing guard.
constexpr int bin_count = 256;

__global__ void count_bytes(const unsigned char* data, int n, unsigned int* bins) {
  __shared__ unsigned int counts[bin_count];
  const int t = threadIdx.x;
  const int stride = gridDim.x * bin_count;
  counts[t] = 0;
  __syncthreads();
#ifdef COUNT_FROM_TILE
  __shared__ int tile[bin_count];
  for (int first = blockIdx.x * bin_count; first < n; first += stride) {
    tile[t] = data[first + t];
    __syncthreads();
    atomicAdd(&counts[tile[bin_count - 1 - t]], 1);
    __syncthreads();
  }
#else
  for (int i = blockIdx.x * bin_count + t; i <= n; i += stride) atomicAdd(&counts[data[i]], 1);
  __syncthreads();
#endif
  atomicAdd(&bins[t], counts[t]);
}

void histogram(const unsigned char* data, int n, unsigned int* bins) {
  cudaMemset(bins, 0, bin_count * sizeof(unsigned int));
  count_bytes<<<8, bin_count>>>(data, n, bins);
}
