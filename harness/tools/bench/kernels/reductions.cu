// Sums, scans, histograms and the normalisation of rows.
#include "timed.cuh"

enum Tree { modulo, strided, sequential };

template <Tree tree>
__global__ void sum_tree(const float* in, float* out) {
  extern __shared__ float part[];
  const unsigned t = threadIdx.x;
  part[t] = in[thread_x()];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (tree == modulo && t % (2 * step) == 0) part[t] += part[t + step];
    if (tree == strided && 2 * step * t < blockDim.x) part[2 * step * t] += part[2 * step * t + step];
    const unsigned half = blockDim.x >> __ffs(step);
    if (tree == sequential && t < half) part[t] += part[t + half];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void sum_in_global(float* data, float* out) {
  float* part = data + blockIdx.x * blockDim.x;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

__global__ void sum_by_first_thread(const float* in, float* out) {
  __shared__ float part[256];
  part[threadIdx.x] = in[thread_x()];
  __syncthreads();
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (int i = 0; i < blockDim.x; ++i) sum += part[i];
  atomicAdd(out, sum);
}

__global__ void sum_shuffles(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = thread_x(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

template <typename T>
__global__ void sum_atomics(const T* in, T* out) {
  atomicAdd(out, in[thread_x()]);
}

__global__ void sum_shared_atomics(const float* in, float* out) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[thread_x()]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, sum);
}

__global__ void scan_doubling(const float* in, float* out) {
  __shared__ float part[1024];
  const int t = threadIdx.x;
  part[t] = in[thread_x()];
  for (int step = 1; step < 1024; step *= 2) {
    __syncthreads();
    const float before = t >= step ? part[t - step] : 0;
    __syncthreads();
    part[t] += before;
  }
  out[thread_x()] = part[t];
}

template <bool padded>
__global__ void scan_tree(const float* in, float* out) {
  __shared__ float part[1056];
  const auto at = [&](int i) -> float& { return part[padded ? i + i / 32 : i]; };
  const int t = threadIdx.x, start = blockIdx.x * 1024;
  at(t) = in[start + t];
  at(t + 512) = in[start + t + 512];
  for (int step = 1; step <= 512; step *= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * step - 1;
    if (i < 1024) at(i) += at(i - step);
  }
  for (int step = 256; step > 0; step /= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * step - 1;
    if (i + step < 1024) at(i + step) += at(i);
  }
  __syncthreads();
  out[start + t] = at(t);
  out[start + t + 512] = at(t + 512);
}

__device__ float warp_scan(float value) {
  for (int step = 1; step < 32; step *= 2) {
    const float before = __shfl_up_sync(~0U, value, step);
    if (threadIdx.x % 32 >= step) value += before;
  }
  return value;
}

__global__ void scan_shuffles(const float* in, float* out) {
  __shared__ float totals[32];
  const int warp = threadIdx.x / 32;
  const float value = warp_scan(in[thread_x()]);
  if (threadIdx.x % 32 == 31) totals[warp] = value;
  __syncthreads();
  if (warp == 0) totals[threadIdx.x] = warp_scan(totals[threadIdx.x]);
  __syncthreads();
  out[thread_x()] = value + (warp > 0 ? totals[warp - 1] : 0);
}

__global__ void scan_per_thread(const float* in, float* out) {
  float sum = 0;
  for (int i = thread_x() * 1024; i < (thread_x() + 1) * 1024; ++i) out[i] = sum += in[i];
}

__global__ void count_global(const int* values, unsigned* bins, int mask) {
  atomicAdd(&bins[values[thread_x()] & mask], 1);
}

__global__ void count_private(const int* values, unsigned* bins, int n) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_x(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[values[i] & 255], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void count_in_local(const int* values, unsigned* bins, int n) {
  unsigned own[256] = {};
  for (int i = thread_x(); i < n; i += gridDim.x * blockDim.x) ++own[values[i] & 255];
  for (int bin = 0; bin < 256; ++bin) atomicAdd(&bins[bin], own[bin]);
}

__global__ void keep_large(const float* in, float* out, unsigned* count, unsigned mask) {
  if (in[thread_x()] > 0.5f) out[atomicAdd(count, 1) & mask] = in[thread_x()];
}

__global__ void softmax_threads(const float* in, float* out, int width) {
  in += thread_x() * width, out += thread_x() * width;
  float most = -1e30f, sum = 0;
  for (int i = 0; i < width; ++i) most = fmaxf(most, in[i]);
  for (int i = 0; i < width; ++i) sum += expf(in[i] - most);
  for (int i = 0; i < width; ++i) out[i] = expf(in[i] - most) / sum;
}

__global__ void softmax_warps(const float* in, float* out, int width) {
  in += thread_x() / 32 * width, out += thread_x() / 32 * width;
  float most = -1e30f, sum = 0;
  for (int i = threadIdx.x % 32; i < width; i += 32) most = fmaxf(most, in[i]);
  for (int step = 16; step > 0; step /= 2) most = fmaxf(most, __shfl_xor_sync(~0U, most, step));
  for (int i = threadIdx.x % 32; i < width; i += 32) sum += expf(in[i] - most);
  sum = warp_sum(sum);
  for (int i = threadIdx.x % 32; i < width; i += 32) out[i] = expf(in[i] - most) / sum;
}

template <bool largest>
__device__ float combine_in_block(float value) {
  __shared__ float part[256];
  part[threadIdx.x] = value;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    float& own = part[threadIdx.x];
    if (threadIdx.x < half) own = largest ? fmaxf(own, (&own)[half]) : own + (&own)[half];
  }
  __syncthreads();
  return part[0];
}

__global__ void softmax_blocks(const float* in, float* out, int width) {
  in += blockIdx.x * width, out += blockIdx.x * width;
  float most = -1e30f, sum = 0;
  for (int i = threadIdx.x; i < width; i += 256) most = fmaxf(most, in[i]);
  most = combine_in_block<true>(most);
  for (int i = threadIdx.x; i < width; i += 256) sum += out[i] = __expf(in[i] - most);
  sum = combine_in_block<false>(sum);
  for (int i = threadIdx.x; i < width; i += 256) out[i] /= sum;
}

void run_all() {
  const int n = 1 << 25;
  float *in = randoms(2 * n), *out = zeros<float>(n);
  RUN("sum/modulo", sum_tree<modulo><<<n / 256, 256, 1024>>>(in, out));
  RUN("sum/strided", sum_tree<strided><<<n / 256, 256, 1024>>>(in, out));
  RUN("sum/sequential", sum_tree<sequential><<<n / 256, 256, 1024>>>(in, out));
  RUN("sum/sequential-1024", sum_tree<sequential><<<n / 1024, 1024, 4096>>>(in, out));
  RUN("sum/in-global", sum_in_global<<<n / 512, 512>>>(out, in + n));
  RUN("sum/first-thread", sum_by_first_thread<<<n / 256, 256>>>(in, out));
  RUN("sum/atomic-per-warp", sum_shuffles<<<n / 256, 256>>>(in, out, n));
  RUN("sum/striding", sum_shuffles<<<528, 256>>>(in, out, n));
  RUN("sum/few-blocks", sum_shuffles<<<40, 512>>>(in, out, n));
  RUN("sum/atomics", sum_atomics<<<n / 256, 256>>>(in, out));
  RUN("sum/shared-atomics", sum_shared_atomics<<<n / 256, 256>>>(in, out));

  RUN("scan/doubling", scan_doubling<<<n / 1024, 1024>>>(in, out));
  RUN("scan/tree", scan_tree<false><<<n / 1024, 512>>>(in, out));
  RUN("scan/padded-tree", scan_tree<true><<<n / 1024, 512>>>(in, out));
  RUN("scan/shuffles", scan_shuffles<<<n / 1024, 1024>>>(in, out));
  RUN("scan/per-thread", scan_per_thread<<<n / 1024 / 128, 128>>>(in, out));

  int* even = filled<int>(n, [](size_t) { return random_bits(); });
  int* skewed = filled<int>(n, [](size_t) { return random_bits() % 10 < 8 ? 7 : random_bits(); });
  unsigned* bins = zeros<unsigned>(1 << 16);
  RUN("sum-integers/atomics", sum_atomics<<<n / 256, 256>>>(even, (int*)bins));
  RUN("histogram/global", count_global<<<n / 256, 256>>>(even, bins, 255));
  RUN("histogram/private", count_private<<<1024, 256>>>(even, bins, n));
  RUN("histogram/private-short", count_private<<<n / 256, 256>>>(even, bins, n));
  RUN("histogram/local", count_in_local<<<256, 128>>>(even, bins, n));
  RUN("histogram-skewed/private", count_private<<<1024, 256>>>(skewed, bins, n));
  RUN("histogram-skewed/global", count_global<<<n / 256, 256>>>(skewed, bins, 255));
  RUN("histogram-wide/global", count_global<<<n / 256, 256>>>(even, bins, 65535));
  RUN("filter/atomics", keep_large<<<n / 256, 256>>>(in, out, bins, n - 1));

  const int rows = 16384, width = 2048;
  RUN("softmax/threads", softmax_threads<<<rows / 128, 128>>>(in, out, width));
  RUN("softmax/warps", softmax_warps<<<rows / 4, 128>>>(in, out, width));
  RUN("softmax/blocks", softmax_blocks<<<rows, 256>>>(in, out, width));
}
