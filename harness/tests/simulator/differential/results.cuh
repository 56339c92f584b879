// Runs a kernel that fills an array, and prints the array as a hash or, with bounds, as numbers.
#pragma once

#include <cstdio>
#include <vector>

using Word = unsigned long long;

template <typename T, typename Body>
__global__ void fill_results(T* out, Body body) {
  const int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const int i = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out[i] = body(i);
}

template <typename T>
std::vector<T> take(T* device, size_t count) {
  std::vector<T> values(count);
  const cudaError_t status = cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) std::printf("failed with %s\n", cudaGetErrorName(status));
  cudaFree(device);
  return values;
}

template <typename T, typename Body>
std::vector<T> results_of(dim3 grid, dim3 block, Body body) {
  const size_t count = grid.x * grid.y * grid.z * block.x * block.y * block.z;
  T* out = nullptr;
  cudaMalloc(&out, count * sizeof(T));
  fill_results<<<grid, block>>>(out, body);
  return take(out, count);
}

template <typename Values>
void print_hash(const char* name, const Values& values) {
  Word hash = 0;
  for (const auto value : values)
    hash = (hash ^ hash >> 29 ^ static_cast<Word>(value)) * 0x9e3779b97f4a7c15 + 1;
  std::printf("%s: %08llx\n", name, hash >> 32);
}

template <typename Body>
void exact(const char* name, Body body, dim3 grid = 2, dim3 block = 96) {
  print_hash(name, results_of<Word>(grid, block, body));
}

template <typename Body>
void near(const char* name, double relative, double absolute, Body body, int count = 12) {
  std::printf("%s: ~ %g %g", name, relative, absolute);
  for (const double value : results_of<double>(1, count, body))
    std::printf(relative > 0 && relative < 1e-9 ? " %.17g" : " %.8g", value);
  std::printf("\n");
}

__host__ __device__ inline unsigned scramble(unsigned i) {
  i = (i + 1) * 2654435761U;
  return (i ^ i >> 15) * 2246822519U;
}
