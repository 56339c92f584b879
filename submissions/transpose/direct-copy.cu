__global__ void transpose(const float* in, float* out, int rows, int columns) {
  int c = blockIdx.x * 32 + threadIdx.x;
  for (int k = 0; k < 32; k += 8) {
    int r = blockIdx.y * 32 + threadIdx.y + k;
    if (r < rows && c < columns) out[c * rows + r] = in[r * columns + c];
  }
}
