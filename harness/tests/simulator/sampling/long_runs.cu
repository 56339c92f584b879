// Programs that are too large for the budget of their tests. The first argument names the scenario.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int n = 1 << 21;

__global__ void fill(int* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = i;
}

__global__ void copy_unguarded(const int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];  // strays
}

__global__ void gather(const int* index, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = index[index[i]];
}

__global__ void count_odd(const int* in, int* count) {
  if (in[blockIdx.x * blockDim.x + threadIdx.x] % 2 != 0) atomicAdd(count, 1);
}

__global__ void fill_image(int* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width) out[y * width + x] = height;  // overruns
}

__global__ void hang_in_last_block(volatile int* out) {
  for (int i = 0; blockIdx.x == gridDim.x - 1 || i < 4; ++i) out[blockIdx.x * 256 + threadIdx.x] = i;
}

__global__ void repeat(int* out, int busy_blocks, int rounds) {
  if (blockIdx.x >= busy_blocks) return;
  unsigned value = threadIdx.x;
  for (int i = 0; i < rounds; ++i) value = value * value + 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void triangle(int* out) {
  unsigned value = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < blockIdx.x / 8; ++i) value = value * value + 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void rare_work(int* out) {
  unsigned value = threadIdx.x;
  const int rounds = blockIdx.x % 97 == 0 ? 20000 : 100;
  for (int i = 0; i < rounds; ++i) value = value * value + 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void pass_baton(int* turn) {
  if (threadIdx.x != 0) return;
  while (atomicAdd(turn, 0) != blockIdx.x) {
  }
  atomicAdd(turn, 1);
}

int main(int, char** arguments) {
  const std::string scenario = arguments[1];
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  if (scenario == "self_check") {
    fill<<<n / 256, 256>>>(a, n);  // launches
    std::vector<int> host(n);
    cudaMemcpy(host.data(), a, n * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i) {
      if (host[i] != i) return std::puts("WRONG"), 1;
    }
  }
  if (scenario == "bad_edge") fill_image<<<dim3(64, 128), dim3(16, 16)>>>(a + 1024 * 8, 1024, 2040);
  if (scenario == "second_kernel" || scenario == "gather") fill<<<n / 256, 256>>>(a, n);
  if (scenario == "second_kernel") copy_unguarded<<<n / 256 + 1, 256>>>(a, b);
  if (scenario == "gather") gather<<<n / 256, 256>>>(a, b);
  if (scenario == "endless") hang_in_last_block<<<n / 256, 256>>>(a);
  if (scenario == "idle_blocks") repeat<<<4096, 32>>>(a, 16, 4000);
  if (scenario == "many_launches") {
    for (int i = 0; i < 10000; ++i) repeat<<<1, 32>>>(a, 1, 1000);
  }
  if (scenario == "baton") {
    cudaMemset(a, 0, sizeof(int));
    pass_baton<<<1 << 20, 32>>>(a);
  }
  if (scenario == "benchmark") {
    for (int i = 0; i < 50; ++i) repeat<<<8192, 256>>>(a, 8192, 2000);
    triangle<<<8192, 256>>>(b);
    rare_work<<<8192, 256>>>(b);
    gather<<<n / 256, 256>>>(b, a);
    fill<<<n / 256, 256>>>(b, n);
    count_odd<<<n / 256, 256>>>(b, a);
  }
  cudaDeviceSynchronize();
  std::puts("done");
  cudaFree(a);
  cudaFree(b);
}
