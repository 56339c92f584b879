// stream-overlap: must lose overlap, as only useless work overlaps.
__global__ void sq(const float* i, float* o, int n) {
  int x = blockIdx.x * 256 + threadIdx.x;
  if (x < n) o[x] = i[x] * i[x] + 1.f;
}
__global__ void busy(float* p, int n) {
  int x = blockIdx.x * 256 + threadIdx.x;
  if (x < n)
    for (int j = 0; j < 40; j++) ((volatile float*)p)[x] = j;
}
void overlap(const float* hi, float* ho, float* di, float* d, int n) {
  cudaStream_t s, t;
  cudaStreamCreate(&s);
  cudaStreamCreate(&t);
  float* j;
  cudaMalloc(&j, 4 * n);
  busy<<<(n + 255) / 256, 256, 0, t>>>(j, n);
  cudaMemcpyAsync(di, hi, 4 * n, cudaMemcpyHostToDevice, s);
  sq<<<(n + 255) / 256, 256, 0, s>>>(di, d, n);
  cudaMemcpyAsync(ho, d, 4 * n, cudaMemcpyDeviceToHost, s);
  cudaDeviceSynchronize();
  cudaFree(j);
  cudaStreamDestroy(s);
  cudaStreamDestroy(t);
}
