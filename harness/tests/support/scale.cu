__global__ void multiply(const float* in, float* out, float factor, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * factor;
}

void scale(const float* in, float* out, float factor, int n) {
  multiply<<<(n + 63) / 64, 64>>>(in, out, factor, n);
}
