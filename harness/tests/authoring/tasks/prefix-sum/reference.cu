constexpr int block_size = 256;

// One block scans tile after tile, and carries the sum on.
__global__ void scan(const short* in, int* inclusive, int* exclusive, int n) {
  __shared__ int sums[block_size];
  const int t = threadIdx.x;
  int carry = 0;
  for (int start = 0; start < n; start += block_size) {
    const int own = start + t < n ? in[start + t] : 0;
    sums[t] = own;
    __syncthreads();
    for (int step = 1; step < block_size; step *= 2) {
      const int before = t >= step ? sums[t - step] : 0;
      __syncthreads();
      sums[t] += before;
      __syncthreads();
    }
    if (start + t < n) {
      inclusive[start + t] = carry + sums[t];
      exclusive[start + t] = carry + sums[t] - own;
    }
    carry += sums[block_size - 1];
    __syncthreads();
  }
}

long long prefix_sum(const short* in, int* inclusive, int* h_exclusive, int n) {
  scan<<<1, block_size>>>(in, inclusive, h_exclusive, n);
  int total = 0;
  cudaMemcpy(&total, inclusive + n - 1, sizeof total, cudaMemcpyDeviceToHost);
  return total;
}
