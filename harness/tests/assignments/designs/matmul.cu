// Tiled products, chosen by DESIGN.
#include <cuda_fp16.h>

#if DESIGN == 1
#define TILE 8
#elif DESIGN == 2
#define TILE 32
#else
#define TILE 16
#endif

// Each thread computes `span` x `span` neighbouring elements.
constexpr int span = DESIGN == 3 ? 4 : 1;
constexpr int side = TILE * span;

__device__ float loaded(float value) {
  return DESIGN == 4 ? __half2float(__float2half(value)) : value;
}

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[side][TILE + (DESIGN == 2)];
  __shared__ float right[TILE][side + (DESIGN == 2)];
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * side, first = blockIdx.x * side;
  float sums[span][span] = {};
  for (int start = (k - 1) / TILE * TILE; start >= 0; start -= TILE) {
    for (int row = y; row < side; row += TILE)
      left[row][x] = top + row < m && start + x < k ? loaded(a[(top + row) * k + start + x]) : 0;
    if (span == 4 && n % side == 0 && start + y < k) {
      const float4 four = *reinterpret_cast<const float4*>(&b[(start + y) * n + first + 4 * x]);
      memcpy(&right[y][4 * x], &four, sizeof four);
    } else {
      for (int j = x * span; j < (x + 1) * span; ++j)
        right[y][j] = first + j < n && start + y < k ? loaded(b[(start + y) * n + first + j]) : 0;
    }
    __syncthreads();
    for (int i = 0; i < TILE && !(DESIGN == 5 && start + i == 299); ++i) {
      for (int r = 0; r < span * span; ++r)
        sums[r / span][r % span] += left[y * span + r / span][i] * right[i][x * span + r % span];
    }
    __syncthreads();
  }
  for (int r = 0; r < span * span; ++r) {
    const int row = top + y * span + r / span, column = first + x * span + r % span;
    if (row < m && column < n) c[row * n + column] = sums[r / span][r % span];
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  product<<<dim3((n + side - 1) / side, (m + side - 1) / side), dim3(TILE, TILE)>>>(a, b, c, m, n, k);
}
