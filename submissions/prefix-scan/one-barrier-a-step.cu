const int B = 256;

__global__ void scan(const int* in, int* out, int* totals, int n) {
  __shared__ int s[B];
  int t = threadIdx.x, i = blockIdx.x * B + t;
  int x = i < n ? in[i] : 0;
  s[t] = x;
  for (int d = 1; d < B; d *= 2) {
    __syncthreads();
    if (t >= d) s[t] += s[t - d];
  }
  if (i < n) out[i] = s[t] - x;
  if (t == B - 1) totals[blockIdx.x] = s[t];
}

__global__ void add(int* out, const int* totals, int n) {
  int i = blockIdx.x * B + threadIdx.x;
  if (i < n) out[i] += totals[blockIdx.x];
}

void prefix_scan(const int* in, int* out, int n) {
  int blocks = (n + B - 1) / B, *totals;
  cudaMalloc(&totals, blocks * sizeof(int));
  scan<<<blocks, B>>>(in, out, totals, n);
  if (blocks > 1) {
    prefix_scan(totals, totals, blocks);
    add<<<blocks, B>>>(out, totals, n);
  }
  cudaFree(totals);
}
