#define THREADS 128
#define SECTION (2 * THREADS)

__global__ void sweep(const int* in, int* out, int* sums, int n) {
  __shared__ int a[SECTION];
  int t = threadIdx.x, base = blockIdx.x * SECTION;
  for (int k = t; k < SECTION; k += THREADS) a[k] = base + k < n ? in[base + k] : 0;
  for (int s = 1; s < SECTION; s *= 2) {
    __syncthreads();
    int k = 2 * s * (t + 1) - 1;
    if (k < SECTION) a[k] += a[k - s];
  }
  if (t == 0) {
    sums[blockIdx.x] = a[SECTION - 1];
    a[SECTION - 1] = 0;
  }
  for (int s = THREADS; s > 0; s /= 2) {
    __syncthreads();
    int k = 2 * s * (t + 1) - 1;
    if (k < SECTION) {
      int left = a[k - s];
      a[k - s] = a[k];
      a[k] += left;
    }
  }
  __syncthreads();
  for (int k = t; k < SECTION && base + k < n; k += THREADS) out[base + k] = a[k];
}

__global__ void fix_up(int* out, const int* sums, int n) {
  int i = blockIdx.x * SECTION + threadIdx.x;
  if (i < n) out[i] += sums[blockIdx.x];
}

void prefix_scan(const int* in, int* out, int n) {
  int blocks = (n - 1) / SECTION + 1, *sums;
  cudaMalloc(&sums, 2 * blocks * sizeof(int));
  sweep<<<blocks, THREADS>>>(in, out, sums, n);
  if (blocks > 1) {
    prefix_scan(sums, sums + blocks, blocks);
    fix_up<<<blocks, SECTION>>>(out, sums + blocks, n);
  }
  cudaFree(sums);
}
