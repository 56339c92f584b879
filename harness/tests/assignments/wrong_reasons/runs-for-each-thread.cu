// reverse and dot-product, where each thread handles RUN neighbouring elements and stages them in shared
// memory.
constexpr int threads = 64;
constexpr int tile = threads * RUN;

__global__ void swap_runs(int* data, int n) {
  extern __shared__ int staged[];
  const int first = blockIdx.x * tile + threadIdx.x * RUN;
  volatile int* own = staged + threadIdx.x * RUN;
  for (int j = 0; j < RUN && first + j < n / 2; ++j) own[j] = data[first + j];
  for (int j = 0; j < RUN && first + j < n / 2; ++j) {
    data[first + j] = data[n - 1 - first - j];
    data[n - 1 - first - j] = own[j];
  }
}

void reverse_array(int* data, int n) {
  swap_runs<<<n / 2 / tile + 1, threads, tile * sizeof(int)>>>(data, n);
}

__device__ float total;

__global__ void add_runs(const float* a, const float* b, int n) {
  __shared__ float sums[threads];
  const int first = blockIdx.x * tile + threadIdx.x * RUN;
  float sum = 0;
  for (int i = first; i < min(n, first + RUN); ++i) sum += a[i] * b[i];
  sums[threadIdx.x] = sum;
  // The tree with strided indices, which has bank conflicts of its own.
  for (int step = 1; step < threads; step *= 2) {
    __syncthreads();
    const int slot = 2 * step * threadIdx.x;
    if (slot < threads) sums[slot] += sums[slot + step];
  }
  if (threadIdx.x == 0) atomicAdd(&total, sums[0]);
}

float dot_product(const float* a, const float* b, int n) {
  float result = 0;
  cudaMemcpyToSymbol(total, &result, sizeof result);
  add_runs<<<n / tile + 1, threads>>>(a, b, n);
  cudaMemcpyFromSymbol(&result, total, sizeof result);
  return result;
}
