// C = A B on tensor cores, with tiles in shared memory. A is m x k, B is k x n, and all are row-major.
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int side = 16;  // of a fragment
constexpr int tile = 64;  // a block computes tile x tile elements of C, and each of its four warps a quarter
constexpr int threads = 128;
// Rows stay at multiples of 16 bytes, as wmma demands, and eight in a row start in different banks.
constexpr int stride = tile + 8;

// Copies a tile in pieces of 16 bytes. Past an edge it holds zeros, which add nothing to a sum.
__device__ void load_tile(__half (*to)[stride], const __half* from, int rows, int columns, int top,
                          int left) {
  for (int piece = threadIdx.x; piece < tile * tile / 8; piece += threads) {
    const int y = piece / (tile / 8);
    const int x = piece % (tile / 8) * 8;
    const bool inside = top + y < rows && left + x < columns;
    *reinterpret_cast<int4*>(&to[y][x]) =
        inside ? *reinterpret_cast<const int4*>(&from[(top + y) * columns + left + x]) : int4{};
  }
}

__global__ void multiply_on_tensor_cores(const __half* a, const __half* b, float* c, int m, int n, int k) {
  __shared__ alignas(32) __half a_tile[tile][stride];
  __shared__ alignas(32) __half b_tile[tile][stride];

  // All lanes of a warp name the same fragments, so positions come from the warp's number.
  const int warp = threadIdx.x / warpSize;
  const int y = warp / 2 * 2 * side;
  const int x = warp % 2 * 2 * side;
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;

  wmma::fragment<wmma::accumulator, side, side, side, float> sums[2][2];
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sums[i / 2][i % 2], 0.0f);

  for (int start = 0; start < k; start += tile) {
    load_tile(a_tile, a, m, k, top, start);
    load_tile(b_tile, b, k, n, start, left);
    __syncthreads();  // the tiles are complete

    for (int step = 0; step < tile; step += side) {
      wmma::fragment<wmma::matrix_a, side, side, side, __half, wmma::row_major> a_parts[2];
      wmma::fragment<wmma::matrix_b, side, side, side, __half, wmma::row_major> b_parts[2];
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(a_parts[i], &a_tile[y + i * side][step], stride);
        wmma::load_matrix_sync(b_parts[i], &b_tile[step][x + i * side], stride);
      }
      for (int i = 0; i < 2; ++i) {
        for (int j = 0; j < 2; ++j) wmma::mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
      }
    }
    __syncthreads();  // nobody reads them any more, so they may be overwritten
  }

  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      const int row = top + y + i * side;
      const int column = left + x + j * side;
      // The test gives the same in all lanes, so the warp stays whole.
      if (row < m && column < n)
        wmma::store_matrix_sync(&c[row * n + column], sums[i][j], n, wmma::mem_row_major);
    }
  }
}

void matmul(const __half* a, const __half* b, float* c, int m, int n, int k) {
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  multiply_on_tensor_cores<<<grid, threads>>>(a, b, c, m, n, k);
}
