// Sparse matrices, searches, sorting and clustering.
#include "timed.cuh"

struct Sparse {
  const int *starts, *rows, *columns;
  const float* values;
};

template <typename Length, typename Column>
Sparse make_sparse(int rows, Length length, Column column) {
  std::vector<int> starts{0}, row_of, columns;
  for (int row = 0; row < rows; ++row) {
    for (int i = length(); i > 0; --i) row_of.push_back(row), columns.push_back(column(row, i));
    starts.push_back(columns.size());
  }
  return {on_device(starts), on_device(row_of), on_device(columns), randoms(columns.size())};
}

__global__ void csr_threads(Sparse a, const float* x, float* y) {
  float sum = 0;
  for (int i = a.starts[thread_x()]; i < a.starts[thread_x() + 1]; ++i) sum += a.values[i] * x[a.columns[i]];
  y[thread_x()] = sum;
}

__global__ void csr_warps(Sparse a, const float* x, float* y) {
  const int row = thread_x() / 32;
  float sum = 0;
  for (int i = a.starts[row] + threadIdx.x % 32; i < a.starts[row + 1]; i += 32)
    sum += a.values[i] * x[a.columns[i]];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

__global__ void coordinates(Sparse a, const float* x, float* y) {
  atomicAdd(&y[a.rows[thread_x()]], a.values[thread_x()] * x[a.columns[thread_x()]]);
}

__global__ void ell(Sparse a, const float* x, float* y, int rows, int width) {
  float sum = 0;
  for (int i = thread_x(); i < rows * width; i += rows) sum += a.values[i] * x[a.columns[i]];
  y[thread_x()] = sum;
}

__global__ void search(const float* sorted, const float* keys, int* out, int n) {
  const float key = keys[thread_x()];
  int low = 0;
  for (int high = n; low < high;) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[thread_x()] = low;
}

__global__ void chase(const int* next, int* out, int steps) {
  int at = thread_x() * 97;
  for (int i = 0; i < steps; ++i) at = next[at];
  out[thread_x()] = at;
}

__device__ void order(float& low, float& high) {
  const float a = low, b = high;
  if (a > b) low = b, high = a;
}

template <bool in_shared>
__global__ void sort_bitonic(const float* in, float* out) {
  __shared__ float own[512];
  float* keys = in_shared ? own : out + blockIdx.x * 512;
  const int t = threadIdx.x;
  keys[t] = in[thread_x()];
  for (int size = 2; size <= 512; size *= 2) {
    for (int step = size / 2; step > 0; step /= 2) {
      __syncthreads();
      if ((t ^ step) > t) order(keys[t & size ? t ^ step : t], keys[t & size ? t : t ^ step]);
    }
  }
  __syncthreads();
  if (in_shared) out[thread_x()] = keys[t];
}

__global__ void sort_odd_even(const float* in, float* out) {
  __shared__ float keys[512];
  for (int i = threadIdx.x; i < 512; i += 256) keys[i] = in[blockIdx.x * 512 + i];
  for (int round = 0; round < 512; ++round) {
    __syncthreads();
    const int i = 2 * threadIdx.x + round % 2;
    if (i < 511) order(keys[i], keys[i + 1]);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 512; i += 256) out[blockIdx.x * 512 + i] = keys[i];
}

__global__ void sort_by_rank(const float* in, float* out) {
  const float* keys = in + blockIdx.x * 512;
  const float own = keys[threadIdx.x];
  int rank = 0;
  for (int i = 0; i < 512; ++i) rank += keys[i] < own || (keys[i] == own && i < threadIdx.x);
  out[blockIdx.x * 512 + rank] = own;
}

__global__ void nearest_centre(const float* points, const float* centres, int* out, int point_step,
                               int axis_step, int axes) {
  float least = 1e30f;
  int best = 0;
  for (int centre = 0; centre < 16; ++centre) {
    float distance = 0;
    for (int axis = 0; axis < axes; ++axis) {
      const float gap = points[thread_x() * point_step + axis * axis_step] - centres[centre * axes + axis];
      distance += gap * gap;
    }
    if (distance < least) least = distance, best = centre;
  }
  out[thread_x()] = best;
}

__global__ void relax_paths(float* distances, int n, int via) {
  const float through = distances[thread_y() * n + via] + distances[via * n + thread_x()];
  if (through < distances[thread_y() * n + thread_x()]) distances[thread_y() * n + thread_x()] = through;
}

void run_all() {
  const int rows = 1 << 18, n = 1 << 22;
  float *x = randoms(1 << 26), *y = zeros<float>(n);
  const Sparse scattered = make_sparse(
      rows, [] { return 48; }, [&](int, int) { return random_bits() % rows; });
  RUN("spmv/csr-threads", csr_threads<<<rows / 256, 256>>>(scattered, x, y));
  RUN("spmv/csr-warps", csr_warps<<<rows / 8, 256>>>(scattered, x, y));
  RUN("spmv/coordinates", coordinates<<<rows * 48 / 256, 256>>>(scattered, x, y));
  RUN("spmv/ell", ell<<<rows / 256, 256>>>(scattered, x, y, rows, 48));
  const Sparse banded = make_sparse(
      4 * rows, [] { return random_bits() % 16 == 0 ? 100 : 2 + random_bits() % 10; },
      [](int row, int i) { return row + 3 * i; });
  RUN("spmv-uneven/csr-threads", csr_threads<<<rows / 32, 128>>>(banded, x, y));
  RUN("spmv-uneven/csr-warps", csr_warps<<<rows, 128>>>(banded, x, y));

  int* out = (int*)y;
  float* sorted = filled<float>(
      n, [&](size_t i) { return float(i) / n; }, n);
  RUN("search/random-keys", search<<<n / 256, 256>>>(sorted, x, out, n));
  RUN("search/sorted-keys", search<<<n / 256, 256>>>(sorted, sorted, out, n));
  int* next = filled<int>(
      n, [&](size_t i) { return (i * 1664525 + 1013904223) % n; }, n);
  RUN("chase/few-threads", chase<<<32, 64>>>(next, out, 1000));

  RUN("sort/bitonic", sort_bitonic<true><<<n / 512, 512>>>(x, y));
  RUN("sort/bitonic-global", sort_bitonic<false><<<n / 512, 512>>>(x, y));
  RUN("sort/odd-even", sort_odd_even<<<n / 512, 256>>>(x, y));
  RUN("sort/rank", sort_by_rank<<<n / 512, 512>>>(x, y));

  const int points = 1 << 20;
  RUN("k-means/by-point", nearest_centre<<<points / 256, 256>>>(x, sorted, out, 32, 1, 32));
  RUN("k-means/by-axis", nearest_centre<<<points / 256, 256>>>(x, sorted, out, 1, points, 32));
  RUN("paths/one-step", relax_paths<<<dim3(512, 512), dim3(16, 16)>>>(x, 8192, 5));
}
