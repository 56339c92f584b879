// Reads n and then n whole numbers, and prints their squares.
#include <cstdio>
#include <vector>

constexpr int block_size = 256;

__global__ void square(int* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

int main() {
  int n = 0;
  if (std::scanf("%d", &n) != 1) return 1;
  std::vector<int> values(n);
  for (int& value : values) {
    if (std::scanf("%d", &value) != 1) return 1;
  }

  int* on_device = nullptr;
  const size_t bytes = n * sizeof(int);
  cudaMalloc(&on_device, bytes);
  cudaMemcpy(on_device, values.data(), bytes, cudaMemcpyHostToDevice);
  square<<<(n + block_size - 1) / block_size, block_size>>>(on_device, n);
  if (cudaMemcpy(values.data(), on_device, bytes, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  cudaFree(on_device);

  for (const int value : values) std::printf("%d\n", value);
}
