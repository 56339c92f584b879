// Multiplies matrices of ones with a bundled reference. Arguments: "tensor" or "plain", the size, the rounds.
#include <mma.h>

#include <cstdlib>

namespace plain {
#include "reference/matmul.cu"
}
namespace tensor {
#include "reference/tensor-matmul.cu"
}

template <typename T>
__global__ void fill_with_ones(T* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

template <typename T>
bool multiply(void (*matmul)(const T*, const T*, float*, int, int, int), int size, int rounds) {
  T* ones = nullptr;
  float* product = nullptr;
  cudaMalloc(&ones, size * size * sizeof(T));
  cudaMalloc(&product, size * size * sizeof(float));
  fill_with_ones<<<size, size>>>(ones);
  float last = size;
  for (int round = 0; round < rounds; ++round) {
    matmul(ones, ones, product, size, size, size);
    cudaMemcpy(&last, &product[size * size - 1], sizeof last, cudaMemcpyDeviceToHost);
  }
  cudaFree(ones);
  cudaFree(product);
  return last == size;
}

int main(int, char** arguments) {
  const int size = std::atoi(arguments[2]);
  const int rounds = std::atoi(arguments[3]);
  const bool is_right =
      arguments[1][0] == 't' ? multiply(tensor::matmul, size, rounds) : multiply(plain::matmul, size, rounds);
  return is_right ? 0 : 1;
}
