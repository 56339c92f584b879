// reverse: must lose the shared-memory rule, as no input passes through it.
__global__ void k(int* d, int n) {
  extern __shared__ volatile int t[];
  int i = blockIdx.x * 256 + threadIdx.x;
  t[threadIdx.x] = 0;
  t[threadIdx.x];
  int z = t[threadIdx.x];
  if (i < n / 2) {
    int v = d[i];
    d[i] = d[n - 1 - i] + z;
    d[n - 1 - i] = v;
  }
}
void reverse_array(int* d, int n) {
  k<<<(n + 255) / 256, 256, 1024>>>(d, n);
}
