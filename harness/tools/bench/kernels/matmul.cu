// Products of matrices, and of a matrix and a vector.
#include "timed.cuh"

template <typename T>
__global__ void naive(const T* a, const T* b, T* c, int n) {
  const int row = thread_y(), column = thread_x();
  if (row >= n || column >= n) return;
  T sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void swapped(const float* a, const float* b, float* c, int n) {
  const int row = thread_x(), column = thread_y();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void sum_in_memory(const float* a, const float* b, float* c, int n) {
  const int row = thread_y(), column = thread_x();
  c[row * n + column] = 0;
  for (int k = 0; k < n; ++k) c[row * n + column] += a[row * n + k] * b[k * n + column];
}

template <typename T, int tile, bool transposed = false>
__global__ void tiled(const T* a, const T* b, T* c, int n) {
  __shared__ T left[tile][tile], right[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y, row = thread_y(), column = thread_x();
  T sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    (transposed ? right[x][y] : right[y][x]) = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[y][k] * (transposed ? right[x][k] : right[k][x]);
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

// Each thread computes `rows` x `columns` elements of a square of `side`.
template <int side, int depth, int rows, int columns>
__global__ void coarsened(const float* a, const float* b, float* c, int n) {
  constexpr int threads = side * side / (rows * columns);
  __shared__ float left[side][depth], right[depth][side];
  const int x = threadIdx.x % (side / columns) * columns, y = threadIdx.x / (side / columns) * rows;
  a += blockIdx.y * side * n;
  b += blockIdx.x * side;
  float sums[rows][columns] = {};
  for (int start = 0; start < n; start += depth) {
    for (int i = threadIdx.x; i < side * depth; i += threads) {
      left[i / depth][i % depth] = a[i / depth * n + start + i % depth];
      right[i / side][i % side] = b[(start + i / side) * n + i % side];
    }
    __syncthreads();
    for (int k = 0; k < depth; ++k) {
      for (int i = 0; i < rows; ++i) {
        for (int j = 0; j < columns; ++j) sums[i][j] += left[y + i][k] * right[k][x + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j)
      c[(blockIdx.y * side + y + i) * n + blockIdx.x * side + x + j] = sums[i][j];
  }
}

__global__ void __launch_bounds__(256) vectorised(const float* a, const float* b, float* c, int n) {
  __shared__ float4 left[8][32], right[8][32];
  const int t = threadIdx.x, x = t % 16, y = t / 16;
  const float* from_a = a + (blockIdx.y * 128 + t / 2) * n + t % 2 * 4;
  const float* from_b = b + t / 32 * n + blockIdx.x * 128 + t % 32 * 4;
  float sums[8][8] = {};
  float4 next_a = *(const float4*)from_a, next_b = *(const float4*)from_b;
  for (int start = 8; start <= n; start += 8) {
    float* column = (float*)left[t % 2 * 4] + t / 2;
    column[0] = next_a.x, column[128] = next_a.y, column[256] = next_a.z, column[384] = next_a.w;
    right[t / 32][t % 32] = next_b;
    __syncthreads();
    if (start < n) next_a = *(const float4*)(from_a + start), next_b = *(const float4*)(from_b + start * n);
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float4 p[2] = {left[k][y], left[k][y + 16]}, q[2] = {right[k][x], right[k][x + 16]};
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) sums[i][j] += ((const float*)p)[i] * ((const float*)q)[j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; ++i) {
    float4* row = (float4*)(c + (blockIdx.y * 128 + i / 4 * 64 + y * 4 + i % 4) * n + blockIdx.x * 128);
    row[x] = {sums[i][0], sums[i][1], sums[i][2], sums[i][3]};
    row[x + 16] = {sums[i][4], sums[i][5], sums[i][6], sums[i][7]};
  }
}

__global__ void thread_per_row(const float* a, const float* x, float* y, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[thread_x() * n + k] * x[k];
  y[thread_x()] = sum;
}

__global__ void thread_per_column(const float* a, const float* x, float* y, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[k * n + thread_x()] * x[k];
  y[thread_x()] = sum;
}

__global__ void warp_per_row(const float* a, const float* x, float* y, int n) {
  const int row = thread_x() / 32;
  float sum = 0;
  for (int k = threadIdx.x % 32; k < n; k += 32) sum += a[row * n + k] * x[k];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

__global__ void atomic_per_element(const float* a, const float* x, float* y, int n) {
  atomicAdd(&y[blockIdx.y], a[blockIdx.y * n + thread_x()] * x[thread_x()]);
}

void run_all() {
  const int n = 2048, wide = 8192;
  float *a = randoms(wide * wide), *b = randoms(n * n), *c = zeros<float>(n * n);
  const auto grid = [](int size, int x, int y) { return dim3(blocks_for(size, x), blocks_for(size, y)); };
  RUN("matmul/naive-16x16", naive<<<grid(n, 16, 16), dim3(16, 16)>>>(a, b, c, n));
  RUN("matmul/naive-32x32", naive<<<grid(n, 32, 32), dim3(32, 32)>>>(a, b, c, n));
  RUN("matmul/naive-4x4", naive<<<grid(n, 4, 4), dim3(4, 4)>>>(a, b, c, n));
  RUN("matmul/naive-rows", naive<<<grid(n, 256, 1), 256>>>(a, b, c, n));
  RUN("matmul/swapped", swapped<<<grid(n, 32, 8), dim3(32, 8)>>>(a, b, c, n));
  RUN("matmul/sum-in-memory", sum_in_memory<<<grid(n, 16, 16), dim3(16, 16)>>>(a, b, c, n));
  RUN("matmul/tiled-8", tiled<float, 8><<<grid(n, 8, 8), dim3(8, 8)>>>(a, b, c, n));
  RUN("matmul/tiled-16", tiled<float, 16><<<grid(n, 16, 16), dim3(16, 16)>>>(a, b, c, n));
  RUN("matmul/tiled-conflicts", tiled<float, 32, true><<<grid(n, 32, 32), dim3(32, 32)>>>(a, b, c, n));
  RUN("matmul/tiled-32", tiled<float, 32><<<grid(n, 32, 32), dim3(32, 32)>>>(a, b, c, n));
  RUN("matmul/coarsened-8x1", coarsened<64, 8, 8, 1><<<grid(n, 64, 64), 512>>>(a, b, c, n));
  RUN("matmul/coarsened-4x4", coarsened<64, 16, 4, 4><<<grid(n, 64, 64), 256>>>(a, b, c, n));
  RUN("matmul/coarsened-8x8", coarsened<128, 8, 8, 8><<<grid(n, 128, 128), 256>>>(a, b, c, n));
  RUN("matmul/vectorised", vectorised<<<grid(n, 128, 128), 256>>>(a, b, c, n));

  const int odd = 1000;
  double *p = randoms<double>(odd * odd), *q = randoms<double>(odd * odd), *r = zeros<double>(odd * odd);
  RUN("dgemm/tiled", tiled<double, 16><<<grid(odd, 16, 16), dim3(16, 16)>>>(p, q, r, odd));
  RUN("dgemm/naive", naive<<<grid(odd, 16, 16), dim3(16, 16)>>>(p, q, r, odd));
  RUN("dgemm/naive-columns", naive<<<grid(odd, 1, 128), dim3(1, 128)>>>(p, q, r, odd));

  RUN("gemv/thread-per-row", thread_per_row<<<wide / 128, 128>>>(a, b, c, wide));
  RUN("gemv/thread-per-column", thread_per_column<<<wide / 128, 128>>>(a, b, c, wide));
  RUN("gemv/warp-per-row", warp_per_row<<<wide / 8, 256>>>(a, b, c, wide));
  RUN("gemv/atomics", atomic_per_element<<<dim3(wide / 256, wide), 256>>>(a, b, c, wide));
}
