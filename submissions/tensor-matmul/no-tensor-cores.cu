#include <cuda_fp16.h>

__global__ void tiled(const __half* a, const __half* b, float* c, int n, int k) {
  __shared__ float as[16][16], bs[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
  float sum = 0;
  for (int p = 0; p < k; p += 16) {
    as[ty][tx] = __half2float(a[row * k + p + tx]);
    bs[ty][tx] = __half2float(b[(p + ty) * n + col]);
    __syncthreads();
    for (int i = 0; i < 16; i++) sum += as[ty][i] * bs[i][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

void matmul(const __half* a, const __half* b, float* c, int m, int n, int k) {
  tiled<<<dim3(n / 16, m / 16), dim3(16, 16)>>>(a, b, c, n, k);
}
