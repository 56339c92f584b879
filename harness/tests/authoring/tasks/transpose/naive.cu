__global__ void scatter(const double* in, double* out, unsigned rows, size_t columns) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns) out[i % columns * rows + i / columns] = in[i];
}

void transpose(const double* in, double* out, unsigned int rows, unsigned long columns) {
  scatter<<<(rows * columns + 255) / 256, 256>>>(in, out, rows, columns);
  cudaDeviceSynchronize();
}
