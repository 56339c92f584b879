// Undefined values, followed from where they are loaded to where they matter.
#include "scenario.cuh"

__global__ void accumulate(float* total) {
  // expect atomic_into_fresh_memory: error uninitialized-read
  // expect atomic_into_fresh_managed_memory: error uninitialized-read
  atomicAdd(total, 1.0F);
}
SCENARIO(atomic_into_zeroed_memory) {
  const Buffer<float> total(1);
  accumulate<<<2, 32>>>(total);
  verify(total.at(0) == 64);
}
SCENARIO(atomic_into_fresh_memory) {
  const Buffer<float> total(1, false);
  accumulate<<<2, 32>>>(total);
  verify(total.at(0) != 64);
}
void accumulate_in_managed(bool zeroed) {
  float* total = nullptr;
  cudaMallocManaged(&total, sizeof(float));
  if (zeroed) *total = 0;
  accumulate<<<2, 32>>>(total);
  cudaFree(total);
}
SCENARIO(atomic_into_managed_memory_that_the_host_zeroed) {
  accumulate_in_managed(true);
}
SCENARIO(atomic_into_fresh_managed_memory) {
  accumulate_in_managed(false);
}

__global__ void half_filled_tile(float* out, int stored, float factor) {
  __shared__ float tile[64];
  if (threadIdx.x < 32) tile[threadIdx.x] = 1;
  __syncthreads();
  // expect garbage_times_zero: error uninitialized-read
  const float value = static_cast<volatile float*>(tile)[threadIdx.x ^ 1] * factor + 1;
  if (threadIdx.x < stored) out[threadIdx.x] = value;
}
SCENARIO(garbage_loaded_but_never_stored) {
  const Buffer<float> out(64);
  half_filled_tile<<<1, 64>>>(out, 32, 2);
  verify(out.at(31) == 3 && out.at(40) == 0);
}
SCENARIO(garbage_stored_but_never_downloaded) {
  const Buffer<float> out(64);
  half_filled_tile<<<1, 64>>>(out, 64, 2);
  verify(out.at(31) == 3);
}
SCENARIO(garbage_times_zero) {
  const Buffer<float> out(64);
  half_filled_tile<<<1, 64>>>(out, 64, 0);
  out.at(40);
}

__global__ void copy_one(const int* from, int* to) {
  // expect through_kernels_and_copies: error uninitialized-read
  *to = *from + 1;
}
__global__ void double_one(int* value) {
  *value *= 2;
}
void pass_on(bool zeroed) {
  const Buffer<int> first(1, zeroed), second(1), third(1);
  copy_one<<<1, 1>>>(first, second);
  cudaMemcpy(third, second, sizeof(int), cudaMemcpyDeviceToDevice);
  double_one<<<1, 1>>>(third);
  third.at(0);
}
SCENARIO(defined_through_kernels_and_copies) {
  pass_on(true);
}
SCENARIO(through_kernels_and_copies) {
  pass_on(false);
}
SCENARIO(overwritten_before_download) {
  const Buffer<int> value(1, false);
  double_one<<<1, 1>>>(value);
  cudaMemset(value, 0, sizeof(int));
  verify(value.at(0) == 0);
}
SCENARIO(unwritten_memory_downloaded_is_not_zero) {
  verify(Buffer<int>(1, false).at(0) != 0);
}

__global__ void decide(const int* count, int* out) {
  // expect decides_a_branch: error uninitialized-read
  if (*count > 0) atomicAdd(out, 1);
}
SCENARIO(decides_a_branch) {
  decide<<<1, 1>>>(Buffer<int>(1, false), Buffer<int>(1));
}

__global__ void index_with(const int* index, int* out) {
  // expect forms_an_address: error uninitialized-read
  out[*index & 3] = 1;
}
SCENARIO(forms_an_address) {
  index_with<<<1, 1>>>(Buffer<int>(1, false), Buffer<int>(4));
}

__global__ void choose(const int* maybe, int* out, int count) {
  const int loaded = static_cast<const volatile int*>(maybe)[threadIdx.x];
  out[threadIdx.x] = threadIdx.x < count ? loaded : 7;
  if (threadIdx.x < count && loaded > 0) atomicAdd(out + 32, 1);
}
SCENARIO(garbage_on_the_side_not_chosen) {
  const Buffer<int> out(33);
  choose<<<1, 32>>>(Buffer<int>(32, false), out, 0);
  verify(out.at(3) == 7);
}

struct alignas(8) Padded {
  char tag;
  int value;
};
__global__ void through_shared(Padded* out) {
  __shared__ Padded items[32];
  items[threadIdx.x].tag = 1;
  items[threadIdx.x].value = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = items[31 - threadIdx.x];
}
SCENARIO(struct_with_padding) {
  const Buffer<Padded> out(32, false);
  through_shared<<<1, 32>>>(out);
  verify(out.at(1).value == 30);
}

__global__ void sum_lanes(int* out, int lanes, int first_step) {
  if (threadIdx.x >= lanes) return;
  int value = 1;
  // expect shuffle_from_exited_lanes: error uninitialized-read
  for (int step = first_step; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
  if (threadIdx.x == 0) *out = value;
}
SCENARIO(shuffle_whose_garbage_never_reaches_lane_zero) {
  const Buffer<int> out(1);
  sum_lanes<<<1, 32>>>(out, 8, 4);
  verify(out.at(0) == 8);
}
SCENARIO(shuffle_from_exited_lanes) {
  const Buffer<int> out(1);
  sum_lanes<<<1, 32>>>(out, 20, 16);
  out.at(0);
}
