// A typical mistake: the last block's spare threads run past the end.

__global__ void scale_kernel(const float* in, float* out, float factor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * factor;
}

void scale(const float* in, float* out, float factor, int n) {
  scale_kernel<<<(n + 255) / 256, 256>>>(in, out, factor);
}
