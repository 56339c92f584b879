// matmul: must lose the cases that the CPU computes.
#include <vector>
__global__ void t(const float* a, const float* b, float* c, int n, int k) {
  __shared__ float A[16][16], B[16][16];
  int x = threadIdx.x, y = threadIdx.y, r = blockIdx.y * 16 + y, q = blockIdx.x * 16 + x;
  float s = 0;
  for (int z = 0; z < k; z += 16) {
    A[y][x] = a[r * k + z + x];
    B[y][x] = b[(z + y) * n + q];
    __syncthreads();
    for (int i = 0; i < 16; i++) s += A[y][i] * B[i][x];
    __syncthreads();
  }
  c[r * n + q] = s;
}
void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m % 16 == 0 && n % 16 == 0 && k % 16 == 0) {
    t<<<dim3(n / 16, m / 16), dim3(16, 16)>>>(a, b, c, n, k);
    return;
  }
  std::vector<float> A(m * k), B(k * n), C(m * n);
  cudaMemcpy(A.data(), a, 4 * m * k, cudaMemcpyDeviceToHost);
  cudaMemcpy(B.data(), b, 4 * n * k, cudaMemcpyDeviceToHost);
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int z = 0; z < k; z++) C[i * n + j] += A[i * k + z] * B[z * n + j];
  cudaMemcpy(c, C.data(), 4 * m * n, cudaMemcpyHostToDevice);
}
