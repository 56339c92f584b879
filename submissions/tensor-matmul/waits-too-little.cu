#include <cuda_pipeline.h>
#include <mma.h>
using namespace nvcuda;

// 2 x 2 warps, one 16 x 16 fragment each, double buffered along k
__global__ void gemm(const half* A, const half* B, float* C, int M, int N, int K) {
  __shared__ __align__(32) half sA[2][32][24];
  __shared__ __align__(32) half sB[2][16][40];
  int t = threadIdx.x, wy = t / 64 * 16, wx = t / 32 % 2 * 16;
  int top = blockIdx.y * 32, left = blockIdx.x * 32;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> fc;
  wmma::fill_fragment(fc, 0.0f);

  for (int step = 0; step <= K / 16; step++) {
    if (step < K / 16) {
      int r = t / 4, c = t % 4 * 4;
      __pipeline_memcpy_async(&sA[step % 2][r][c], &A[min(top + r, M - 1) * K + step * 16 + c], 8);
      r = t / 8, c = t % 8 * 4;
      __pipeline_memcpy_async(&sB[step % 2][r][c], &B[(step * 16 + r) * N + min(left + c, N - 4)], 8);
    }
    __pipeline_commit();
    if (step == 0) continue;
    __pipeline_wait_prior(2);  // two stages
    __syncthreads();
    wmma::load_matrix_sync(fa, &sA[(step - 1) % 2][wy][0], 24);
    wmma::load_matrix_sync(fb, &sB[(step - 1) % 2][0][wx], 40);
    wmma::mma_sync(fc, fa, fb, fc);
    __syncthreads();
  }
  if (top + wy < M && left + wx < N)
    wmma::store_matrix_sync(&C[(top + wy) * N + left + wx], fc, N, wmma::mem_row_major);
}

void matmul(const __half* a, const __half* b, float* c, int m, int n, int k) {
  gemm<<<dim3((n + 31) / 32, (m + 31) / 32), 128>>>(a, b, c, m, n, k);
}
