__device__ int warp_scan(int v) {
  for (int d = 1; d < 32; d <<= 1) {
    int up = __shfl_up_sync(0xffffffffu, v, d);
    if ((threadIdx.x & 31) >= d) v += up;
  }
  return v;
}

__global__ void scan_blocks(const int* in, int* out, int* totals, int n) {
  __shared__ int warps[32];
  int i = blockIdx.x * 1024 + threadIdx.x, w = threadIdx.x >> 5;
  int x = i < n ? in[i] : 0;
  int s = warp_scan(x);
  if ((threadIdx.x & 31) == 31) warps[w] = s;
  __syncthreads();
  if (w == 0) warps[threadIdx.x] = warp_scan(warps[threadIdx.x]);
  __syncthreads();
  if (w > 0) s += warps[w - 1];
  if (i < n) out[i] = s - x;
  if (threadIdx.x == 1023) totals[blockIdx.x] = s;
}

__global__ void scan_totals(int* totals, int count) {
  for (int b = 0, run = 0; b < count; b++) {
    int t = totals[b];
    totals[b] = run;
    run += t;
  }
}

__global__ void add(int* out, const int* totals, int n) {
  int i = blockIdx.x * 1024 + threadIdx.x;
  if (i < n) out[i] += totals[blockIdx.x];
}

void prefix_scan(const int* in, int* out, int n) {
  int blocks = (n + 1023) / 1024, *totals;
  cudaMalloc(&totals, blocks * sizeof(int));
  scan_blocks<<<blocks, 1024>>>(in, out, totals, n);
  scan_totals<<<1, 1>>>(totals, blocks);
  add<<<blocks, 1024>>>(out, totals, n);
  cudaFree(totals);
}
