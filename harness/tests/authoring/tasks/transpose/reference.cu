constexpr int side = 16;

__global__ void transpose_tiles(const double* in, double* out, unsigned rows, size_t columns) {
  __shared__ double tile[side][side + 1];
  const size_t top = blockIdx.y * side;
  const size_t left = blockIdx.x * side;
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  if (top + x < rows && left + y < columns) out[(left + y) * rows + top + x] = tile[x][y];
}

void transpose(const double* in, double* out, unsigned rows, size_t columns) {
  const dim3 grid((columns + side - 1) / side, (rows + side - 1) / side);
  transpose_tiles<<<grid, dim3(side, side)>>>(in, out, rows, columns);
  cudaDeviceSynchronize();
}
