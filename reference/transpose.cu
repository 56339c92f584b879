// Transposes a matrix through shared memory. Copying directly would leave either the loads or the stores a
// whole row apart; a tile lets a warp read along a row of the input and write along a row of the output.

constexpr int tile_size = 32;

__global__ void transpose(const float* in, float* out, int rows, int columns) {
  // Shared memory has 32 banks. The extra column puts the 32 elements of a column into 32 different ones.
  __shared__ float tile[tile_size][tile_size + 1];
  const int first_row = blockIdx.y * tile_size;
  const int first_column = blockIdx.x * tile_size;
  const int x = threadIdx.x;

  // The block is only 8 threads high, so it passes over the tile in four steps.
  for (int y = threadIdx.y; y < tile_size; y += blockDim.y) {
    const int row = first_row + y;
    const int column = first_column + x;
    if (row < rows && column < columns) tile[y][x] = in[row * columns + column];
  }
  __syncthreads();  // each thread now reads what another has written

  // x and y swap roles: neighbouring threads now hold neighbouring rows of the input.
  for (int y = threadIdx.y; y < tile_size; y += blockDim.y) {
    const int row = first_row + x;
    const int column = first_column + y;
    if (row < rows && column < columns) out[column * rows + row] = tile[x][y];
  }
}
