// Adds two vectors with a grid of any size. Usage: vector-add BLOCKS THREADS < input
// The input is n, then n numbers for a, then n for b.
#include <cstdio>
#include <cstdlib>
#include <vector>

// The grid steps through the vectors as a whole, so neighbouring threads always touch neighbouring elements.
__global__ void add(const float* a, const float* b, float* sum, int n) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) sum[i] = a[i] + b[i];
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

float* read_to_device(int n) {
  std::vector<float> values(n);
  for (float& value : values) {
    if (std::scanf("%f", &value) != 1) std::exit(EXIT_FAILURE);
  }
  float* device = nullptr;
  check(cudaMalloc(&device, n * sizeof(float)));
  check(cudaMemcpy(device, values.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  return device;
}

int main(int argc, char** argv) {
  int n = 0;
  if (argc != 3 || std::scanf("%d", &n) != 1) return EXIT_FAILURE;
  float* a = read_to_device(n);
  float* b = read_to_device(n);
  float* sum = nullptr;
  check(cudaMalloc(&sum, n * sizeof(float)));

  add<<<std::atoi(argv[1]), std::atoi(argv[2])>>>(a, b, sum, n);
  check(cudaGetLastError());  // a launch returns nothing, so this is how to learn that it was refused

  std::vector<float> result(n);
  check(cudaMemcpy(result.data(), sum, n * sizeof(float), cudaMemcpyDeviceToHost));  // waits for the kernel
  for (const float value : result) std::printf("%.9g\n", value);

  check(cudaFree(a));
  check(cudaFree(b));
  check(cudaFree(sum));
}
