// C = A B with square tiles in shared memory. A is m x k, B is k x n, and all are row-major.

constexpr int tile = 16;

// Each block computes one tile of C, and each thread one element of it.
__global__ void multiply_tiles(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];

  // threadIdx.x runs along a row, so neighbouring threads touch neighbouring addresses.
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int column = blockIdx.x * tile + x;

  float sum = 0.0f;
  for (int start = 0; start < k; start += tile) {
    // Past an edge a tile holds zeros, which add nothing to the sum.
    a_tile[y][x] = (row < m && start + x < k) ? a[row * k + start + x] : 0.0f;
    b_tile[y][x] = (start + y < k && column < n) ? b[(start + y) * n + column] : 0.0f;
    __syncthreads();  // the tiles are complete

    for (int i = 0; i < tile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();  // nobody reads them any more, so they may be overwritten
  }

  // Threads outside C have helped to load, but have nothing to store.
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(tile, tile);
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  multiply_tiles<<<grid, block>>>(a, b, c, m, n, k);
}
