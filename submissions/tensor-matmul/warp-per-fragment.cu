#include <mma.h>
using namespace nvcuda;

__global__ void simple_wmma(const half* a, const half* b, float* c, int m, int n, int k) {
  int col = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * 16;
  int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
  if (row >= m || col >= n) return;

  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_frag;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_frag;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c_frag;
  wmma::fill_fragment(c_frag, 0.0f);
  for (int i = 0; i < k; i += 16) {
    wmma::load_matrix_sync(a_frag, a + row * k + i, k);
    wmma::load_matrix_sync(b_frag, b + i * n + col, n);
    wmma::mma_sync(c_frag, a_frag, b_frag, c_frag);
  }
  wmma::store_matrix_sync(c + row * n + col, c_frag, n, wmma::mem_row_major);
}

void matmul(const __half* a, const __half* b, float* c, int m, int n, int k) {
  simple_wmma<<<dim3((n + 63) / 64, (m + 63) / 64), dim3(128, 4)>>>(a, b, c, m, n, k);
}
