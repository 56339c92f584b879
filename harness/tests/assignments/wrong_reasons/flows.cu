// Ways for data to travel, or only to seem to. `way` chooses one, and each has a rule in flows.yaml.
#include <cstdio>

__device__ float found;

__global__ void twice(const float* in, float* out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];
}
__global__ void fill(float* out, float value) {
  out[threadIdx.x] = value;
}
__global__ void keep_first(const float* in) {
  found = in[0];
}
__global__ void add_and_take(const float* in, float* out, float first) {
  out[threadIdx.x] = 2 * in[threadIdx.x] + first - in[0];
}

// Loads the input from shared memory, and does not use it.
__global__ void stage_in_vain(const float* in, float* out) {
  __shared__ volatile float tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  tile[threadIdx.x];
  out[threadIdx.x] = 2 * in[threadIdx.x];
}

// The input only chooses which word of a table is read.
__global__ void look_up(const float* in, float* out) {
  __shared__ float table[32];
  table[threadIdx.x] = 2.0f * threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = table[static_cast<int>(in[threadIdx.x])];
}

// The input only decides how often a loop runs.
__global__ void count_up(const float* in, float* out) {
  __shared__ volatile float counts[32];
  counts[threadIdx.x] = 0;
  for (int step = 0; step < in[threadIdx.x]; ++step) counts[threadIdx.x] += 2;
  out[threadIdx.x] = counts[threadIdx.x];
}

// A branch on the input ends before the shuffle and the array, which only ever hold zeros.
__global__ void shuffle_zeros(const float* in, float* out) {
  __shared__ volatile float zeros[32];
  if (in[threadIdx.x] > 100) printf("too large\n");
  zeros[threadIdx.x] = 0;
  out[threadIdx.x] = 2 * in[threadIdx.x] + __shfl_xor_sync(~0U, zeros[threadIdx.x], 1);
}

__device__ __noinline__ float swap_with_neighbour(float value) {
  return __shfl_xor_sync(~0U, value, 1);
}
__global__ void shuffle_in_a_call(const float* in, float* out) {
  out[threadIdx.x] = 2 * swap_with_neighbour(in[threadIdx.x ^ 1]);
}

void flow(const float* in, float* out, int way) {
  float* scratch;
  cudaMalloc(&scratch, 32 * sizeof(float));
  float host[32];
  if (way == 0) twice<<<1, 32>>>(in, out);
  if (way == 1) {
    twice<<<1, 32>>>(in, out);
    twice<<<1, 32>>>(in, scratch);
    cudaMemcpy(host, scratch, sizeof host, cudaMemcpyDeviceToHost);
  }
  if (way == 2) {
    fill<<<1, 32>>>(scratch, 0);
    twice<<<1, 32>>>(in, scratch);
    cudaMemcpy(host, scratch, sizeof host, cudaMemcpyDeviceToHost);
    cudaMemcpy(out, host, sizeof host, cudaMemcpyHostToDevice);
  }
  if (way == 3) {
    keep_first<<<1, 1>>>(in);
    cudaMemcpyFromSymbol(host, found, sizeof(float));
    add_and_take<<<1, 32>>>(in, out, host[0]);
  }
  if (way == 4) stage_in_vain<<<1, 32>>>(in, out);
  if (way == 5) look_up<<<1, 32>>>(in, out);
  if (way == 6) count_up<<<1, 32>>>(in, out);
  if (way == 7) shuffle_zeros<<<1, 32>>>(in, out);
  if (way == 8) shuffle_in_a_call<<<1, 32>>>(in, out);
  if (way == 9) fill<<<1, 32>>>(out, 7);
  cudaFree(scratch);
}
