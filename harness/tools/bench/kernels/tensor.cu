// Products of matrices in half precision, with and without the tensor cores.
#include <cuda_fp16.h>
#include <mma.h>

#include "timed.cuh"

namespace wmma = nvcuda::wmma;
using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void pairs(const half* a, const half2* b, half2* c, int n) {
  half2 sum = __float2half2_rn(0);
  for (int k = 0; k < n; ++k)
    sum = __hfma2(__half2half2(a[thread_y() * n + k]), b[k * n / 2 + thread_x()], sum);
  c[thread_y() * n / 2 + thread_x()] = sum;
}

template <int count>
__device__ void multiply(Sum (&sums)[count][count], const half* a, int a_width, const half* b, int b_width) {
  Left left[count];
  Right right[count];
  for (int i = 0; i < count; ++i) {
    wmma::load_matrix_sync(left[i], a + 16 * i * a_width, a_width);
    wmma::load_matrix_sync(right[i], b + 16 * i, b_width);
  }
  for (int i = 0; i < count * count; ++i)
    wmma::mma_sync(sums[i / count][i % count], left[i / count], right[i % count], sums[i / count][i % count]);
}

// A block has 2 x 2 warps, and each computes count x count fragments. A negative padding means no tiles.
template <int count, int padding>
__global__ void fragments(const half* a, const half* b, float* c, int n) {
  constexpr int side = 32 * count, gap = padding < 0 ? 0 : padding;
  __shared__ __align__(32) half left[side][32 + gap], right[32][side + gap];
  const int y = threadIdx.x / 64 * side / 2, x = threadIdx.x / 32 % 2 * side / 2;
  a += blockIdx.y * side * n, b += blockIdx.x * side,
      c += (blockIdx.y * side + y) * n + blockIdx.x * side + x;
  Sum sums[count][count];
  for (int i = 0; i < count * count; ++i) wmma::fill_fragment(sums[i / count][i % count], 0);
  for (int start = 0; start < n; start += 32) {
    if (padding < 0) {
      for (int k = start; k < start + 32; k += 16) multiply(sums, a + y * n + k, n, b + k * n + x, n);
      continue;
    }
    for (int part = 0; part < count; ++part) {
      const int i = 8 * (threadIdx.x + 128 * part);
      *(int4*)&left[i / 32][i % 32] = *(const int4*)&a[i / 32 * n + start + i % 32];
      *(int4*)&right[i / side][i % side] = *(const int4*)&b[(start + i / side) * n + i % side];
    }
    __syncthreads();
    for (int k = 0; k < 32; k += 16) multiply(sums, &left[y][k], 32 + gap, &right[k][x], side + gap);
    __syncthreads();
  }
  for (int i = 0; i < count * count; ++i)
    wmma::store_matrix_sync(c + i / count * 16 * n + i % count * 16, sums[i / count][i % count], n,
                            wmma::mem_row_major);
}

void run_all() {
  const int n = 2048;
  half *a = randoms<half>(n * n), *b = randoms<half>(n * n);
  float* c = zeros<float>(n * n);
  RUN("hgemm/half2", pairs<<<dim3(n / 64, n / 8), dim3(32, 8)>>>(a, (half2*)b, (half2*)c, n));
  RUN("hgemm/wmma-global", fragments<1, -1><<<dim3(n / 32, n / 32), 128>>>(a, b, c, n));
  RUN("hgemm/wmma-global-2x2", fragments<2, -1><<<dim3(n / 64, n / 64), 128>>>(a, b, c, n));
  RUN("hgemm/wmma-tiles", fragments<2, 0><<<dim3(n / 64, n / 64), 128>>>(a, b, c, n));
  RUN("hgemm/wmma-padded", fragments<2, 8><<<dim3(n / 64, n / 64), 128>>>(a, b, c, n));
  RUN("hgemm/wmma-padded-4x4", fragments<4, 8><<<dim3(n / 128, n / 128), 128>>>(a, b, c, n));
}
