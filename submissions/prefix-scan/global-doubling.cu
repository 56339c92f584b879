#include <utility>

__global__ void shift(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i ? in[i - 1] : 0;
}

__global__ void step(const int* from, int* to, int d, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= d ? from[i - d] : 0);
}

void prefix_scan(const int* in, int* out, int n) {
  int blocks = (n + 255) / 256, *tmp;
  cudaMalloc(&tmp, n * sizeof(int));
  int *a = out, *b = tmp;
  shift<<<blocks, 256>>>(in, a, n);
  for (int d = 1; d < n; d *= 2) {
    step<<<blocks, 256>>>(a, b, d, n);
    std::swap(a, b);
  }
  if (a != out) cudaMemcpy(out, a, n * sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFree(tmp);
}
