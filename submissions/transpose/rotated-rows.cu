#include <cstdio>

static __global__ void transpose(const float* __restrict__ src, float* __restrict__ dst, int h, int w) {
  __shared__ float s[32 * 32];
  const int tx = threadIdx.x, r0 = blockIdx.y * 32, c0 = blockIdx.x * 32;
  for (int j = threadIdx.y; j < 32; j += 8)
    if (r0 + j < h && c0 + tx < w) s[j * 32 + (tx + j) % 32] = src[(r0 + j) * w + c0 + tx];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += 8)
    if (r0 + tx < h && c0 + j < w) dst[(c0 + j) * h + r0 + tx] = s[tx * 32 + (tx + j) % 32];
}

int main() {
  float *a, *b;
  cudaMallocManaged(&a, 6 * sizeof(float));
  cudaMallocManaged(&b, 6 * sizeof(float));
  for (int i = 0; i < 6; i++) a[i] = i;
  transpose<<<1, dim3(32, 8)>>>(a, b, 2, 3);
  cudaDeviceSynchronize();
  for (int i = 0; i < 6; i++) printf("%g ", b[i]);
}
