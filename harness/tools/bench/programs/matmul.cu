// The 16x16-tiled matrix product of matmul.cl, on fresh buffers in every round.
// Usage: matmul SIZE ROUNDS, where SIZE is a multiple of 16.
#include <cstdlib>
#include <vector>

constexpr int tile = 16;

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int column = blockIdx.x * tile + x;
  float sum = 0.0f;
  for (int start = 0; start < n; start += tile) {
    a_tile[y][x] = (row < n && start + x < n) ? a[row * n + start + x] : 0.0f;
    b_tile[y][x] = (start + y < n && column < n) ? b[(start + y) * n + column] : 0.0f;
    __syncthreads();
    for (int i = 0; i < tile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

bool multiplies_right(int n) {
  const size_t bytes = sizeof(float) * n * n;
  float *a, *b, *c;
  for (float** matrix : {&a, &b, &c}) cudaMalloc(matrix, bytes);
  cudaMemcpy(a, std::vector<float>(n * n, 2).data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, std::vector<float>(n * n, 3).data(), bytes, cudaMemcpyHostToDevice);
  multiply<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(a, b, c, n);
  std::vector<float> product(n * n);
  cudaMemcpy(product.data(), c, bytes, cudaMemcpyDeviceToHost);
  for (float* matrix : {a, b, c}) cudaFree(matrix);
  return product == std::vector<float>(n * n, 6.0f * n);
}

int main(int, char** arguments) {
  for (int round = std::atoi(arguments[2]); round > 0; --round) {
    if (!multiplies_right(std::atoi(arguments[1]))) return 1;
  }
}
