// 1D convolution. The mask lies in constant memory, which hands one value to a whole warp at once.

constexpr int block_size = 256;
constexpr int widest_mask = 63;

__constant__ float mask[widest_mask];

__global__ void apply_mask(const float* in, float* out, int n, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // All threads of a warp read the same mask[j] at the same time. Elements beyond the ends count as zero.
  float sum = 0.0f;
  for (int j = 0; j < width; ++j) {
    const int source = i + j - width / 2;
    if (source >= 0 && source < n) sum += in[source] * mask[j];
  }
  out[i] = sum;
}

void convolve(const float* in, float* out, int n, const float* h_mask, int width) {
  cudaMemcpyToSymbol(mask, h_mask, width * sizeof(float));
  apply_mask<<<(n + block_size - 1) / block_size, block_size>>>(in, out, n, width);
}
