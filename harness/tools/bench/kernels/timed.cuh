// What the programs in this folder share. Each one solves a few problems in several ways, a kernel for each.
//
//   PROGRAM          launches every kernel once, which is what an estimate needs
//   PROGRAM NAME     launches only that one
//   PROGRAM --time   prints the median time of each on a GPU, for times.csv
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

inline std::string chosen;

inline unsigned random_bits() {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return state >> 33;
}

inline float random_unit() {
  return random_bits() / 2147483648.0f;
}

template <typename T>
T* zeros(size_t count) {
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

// make(i) gives element i. The values repeat after `period`, which saves time on the host.
template <typename T, typename Make>
T* filled(size_t count, Make make, size_t period = 1 << 20) {
  std::vector<T> values(std::min(count, period));
  for (size_t i = 0; i < values.size(); ++i) values[i] = make(i);
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  for (size_t at = 0; at < count; at += period)
    cudaMemcpy(data + at, values.data(), std::min(period, count - at) * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}

template <typename T = float>
T* randoms(size_t count) {
  return filled<T>(count, [](size_t) { return T(random_unit()); });
}

template <typename T>
T* on_device(const std::vector<T>& values) {
  return filled<T>(
      values.size(), [&](size_t i) { return values[i]; }, values.size());
}

inline unsigned blocks_for(size_t count, unsigned each) {
  return (count + each - 1) / each;
}

template <typename Launch>
float median_ms(Launch launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> times;
  for (float total = 0; times.size() < 3 || (times.size() < 21 && total < 100); total += times.back()) {
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&times.emplace_back(), start, stop);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

// The name is "problem/way". Kernels of one problem give the same result, so their times can be compared.
template <typename Launch>
void run(const char* name, Launch launch) {
  if (!chosen.empty() && chosen != name && chosen != "--time") return;
  launch();
  if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) {
    std::fprintf(stderr, "%s failed\n", name);
    std::exit(1);
  }
  if (chosen == "--time") {
    std::printf("%s,%.4f\n", name, median_ms(launch));
  } else {
    std::printf("%s\n", name);
  }
}

#define RUN(name, ...) run(name, [&] { __VA_ARGS__; })

__device__ inline int thread_x() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int thread_y() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}

__device__ inline float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0U, value, step);
  return value;
}

void run_all();

int main(int count, char** arguments) {
  if (count > 1) chosen = arguments[1];
  run_all();
}
