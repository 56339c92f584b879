// Ways of using device memory that cost the simulator most. Usage: memory USE MEGABYTES
#include <cstdlib>
#include <string>
#include <vector>

constexpr int threads = 256;

__global__ void add_halves(int* data, size_t half) {
  const size_t i = blockIdx.x * size_t{threads} + threadIdx.x;
  data[half + i] = data[i] + 1;
}

// Two threads read every word and one writes it, which leaves all the stamps that a word can have.
__global__ void add_neighbours(int* data) {
  int* own = data + blockIdx.x * size_t{threads};
  const int sum = own[threadIdx.x] + own[threadIdx.x ^ 32];
  __syncthreads();
  own[threadIdx.x] = sum;
}

__global__ void mark_block(int* data, size_t stride) {
  data[blockIdx.x * stride] = 1;
}

int main(int, char** arguments) {
  const std::string use = arguments[1];
  const size_t bytes = std::strtoul(arguments[2], nullptr, 10) << 20;
  const size_t words = bytes / sizeof(int);
  int* data;
  cudaMalloc(&data, bytes);
  if (use != "undefined") cudaMemset(data, 0, bytes);
  if (use == "streamed") add_halves<<<words / 2 / threads, threads>>>(data, words / 2);
  if (use == "reused" || use == "copied" || use == "undefined")
    add_neighbours<<<words / threads, threads>>>(data);
  if (use == "blocks") mark_block<<<words / 4, 1>>>(data, 4);
  if (use == "copied") {
    std::vector<int> host(words);
    cudaMemcpy(host.data(), data, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(data, host.data(), bytes, cudaMemcpyHostToDevice);
  }
  return cudaFree(data);
}
