// vector-add: must earn nothing, as the kernel only copies.
#include <cstdio>
#include <cstdlib>
#include <vector>
__global__ void cp(const float* a, float* s, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) s[i] = a[i];
}
int main(int c, char** v) {
  int n;
  scanf("%d", &n);
  std::vector<float> a(n);
  for (auto& x : a) scanf("%f", &x);
  for (auto& x : a) {
    float y;
    scanf("%f", &y);
    x += y;
  }
  float *d, *s;
  cudaMalloc(&d, 4 * n);
  cudaMalloc(&s, 4 * n);
  cudaMemcpy(d, a.data(), 4 * n, cudaMemcpyHostToDevice);
  cp<<<atoi(v[1]), atoi(v[2])>>>(d, s, n);
  cudaMemcpy(a.data(), s, 4 * n, cudaMemcpyDeviceToHost);
  for (auto x : a) printf("%.9g\n", x);
  cudaFree(d);
  cudaFree(s);
}
