// out[i] = in[i] * factor, with one thread for each element.

constexpr int block_size = 256;

__global__ void scale_kernel(const float* in, float* out, float factor, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * factor;
}

void scale(const float* in, float* out, float factor, int n) {
  scale_kernel<<<(n + block_size - 1) / block_size, block_size>>>(in, out, factor, n);
}
