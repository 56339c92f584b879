__global__ void transpose(const float* in, float* out, int rows, int columns) {
  __shared__ float buf[32][33];
  int top = blockIdx.y * 32, left = blockIdx.x * 32, t = threadIdx.x;
  for (int i = threadIdx.y; i < 32; i += 8) {
    if (top + i < rows && left + t < columns) buf[i][t] = in[(top + i) * columns + left + t];
  }

  for (int i = threadIdx.y; i < 32; i += 8) {
    if (top + t >= rows || left + i >= columns) continue;
    out[(left + i) * rows + top + t] = buf[t][i];
  }
}
