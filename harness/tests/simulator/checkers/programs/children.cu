// Launches from kernels: what orders a child, and what it can reach.
#include "scenario.cuh"

enum Stream { own_block, tail, unordered };

__device__ cudaStream_t handle_of(Stream stream) {
  return stream == own_block ? 0 : stream == tail ? cudaStreamTailLaunch : cudaStreamFireAndForget;
}

__global__ void increment(int* values) {
  // expect child_runs_past_the_end: error out-of-bounds
  // expect siblings_without_order: error stream-race
  // expect children_of_two_blocks: error stream-race
  // expect streams_without_an_event: error stream-race
  // expect grandchild_beside_an_unordered_sibling: error stream-race
  // expect child_races_with_another_stream: error stream-race
  values[threadIdx.x] += 1;
}

__global__ void launch_rows(int* values, int row_step, int threads) {
  // expect child_block_is_too_large: error invalid-launch
  increment<<<1, threads>>>(values + (blockIdx.x * blockDim.x + threadIdx.x) * row_step);
}
void rows(int blocks, int parents, int row_step, int threads) {
  Buffer<int> values(64);
  launch_rows<<<blocks, parents>>>(values, row_step, threads);
  cudaDeviceSynchronize();
}
SCENARIO(a_child_for_each_row) {
  rows(2, 4, 8, 8);
}
SCENARIO(child_runs_past_the_end) {
  rows(1, 8, 8, 9);
}
SCENARIO(child_block_is_too_large) {
  rows(1, 1, 8, 1025);
}
SCENARIO(children_of_one_block) {
  rows(1, 64, 0, 8);
}
SCENARIO(children_of_two_blocks) {
  rows(2, 1, 0, 8);
}

__global__ void keep_first(int* values) {
  values[63] = values[0];
}
__global__ void use_result(int* values, bool by_tail) {
  increment<<<1, 32>>>(values);
  if (by_tail) return keep_first<<<1, 1, 0, cudaStreamTailLaunch>>>(values);
  // expect parent_reads_the_result: error stream-race
  values[63] = values[0];
}
SCENARIO(tail_launch_reads_the_result) {
  Buffer<int> values(64);
  use_result<<<1, 1>>>(values, true);
  verify(values.at(63) == 1);
}
SCENARIO(parent_reads_the_result) {
  Buffer<int> values(64);
  use_result<<<1, 1>>>(values, false);
}

__global__ void prepare_for_child(int* values, bool has_barrier, Stream stream) {
  // expect launch_without_a_barrier: error stream-race
  values[threadIdx.x] = 5;
  if (has_barrier) __syncthreads();
  if (threadIdx.x == 0) increment<<<1, 64, 0, handle_of(stream)>>>(values);
}
void prepare(bool has_barrier, Stream stream) {
  Buffer<int> values(64);
  prepare_for_child<<<1, 64>>>(values, has_barrier, stream);
  verify(values.at(63) == 6);
}
SCENARIO(launch_after_a_barrier) {
  prepare(true, own_block);
}
SCENARIO(launch_without_a_barrier) {
  prepare(false, own_block);
}
SCENARIO(tail_launch_without_a_barrier) {
  prepare(false, tail);
}

__global__ void launch_pair(int* values, Stream second, bool through_a_child) {
  if (through_a_child) launch_rows<<<1, 1>>>(values, 0, 8);
  if (!through_a_child) increment<<<1, 8>>>(values);
  increment<<<1, 8, 0, handle_of(second)>>>(values);
}
void pair(Stream second, bool through_a_child) {
  Buffer<int> values(8);
  launch_pair<<<1, 1>>>(values, second, through_a_child);
  verify(values.at(7) == 2);
}
SCENARIO(siblings_without_order) {
  pair(unordered, false);
}
SCENARIO(grandchild_before_a_sibling) {
  pair(own_block, true);
}
SCENARIO(grandchild_before_a_tail_launch) {
  pair(tail, true);
}
SCENARIO(grandchild_beside_an_unordered_sibling) {
  pair(unordered, true);
}

__global__ void launch_in_streams(int* values, bool waits) {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  increment<<<1, 8, 0, first>>>(values);
  cudaEventRecord(event, first);
  if (waits) cudaStreamWaitEvent(second, event, 0);
  increment<<<1, 8, 0, second>>>(values);
}
SCENARIO(streams_with_an_event) {
  launch_in_streams<<<1, 1>>>(Buffer<int>(8), true);
}
SCENARIO(streams_without_an_event) {
  launch_in_streams<<<1, 1>>>(Buffer<int>(8), false);
}

__global__ void launch_in(int* values, cudaStream_t stream) {
  // expect stream_of_the_host: error invalid-launch
  increment<<<1, 8, 0, stream>>>(values);
}
void beside_the_host(bool passes_stream, bool one_stream) {
  Buffer<int> values(8);
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  launch_in<<<1, 1, 0, first>>>(values, passes_stream ? first : 0);
  increment<<<1, 8, 0, one_stream ? first : second>>>(values);
}
SCENARIO(stream_of_the_host) {
  beside_the_host(true, true);
}
SCENARIO(host_work_waits_for_children) {
  beside_the_host(false, true);
}
SCENARIO(child_races_with_another_stream) {
  beside_the_host(false, false);
}

struct Slice {
  int count;
  int* values;
};
__global__ void increment_slice(Slice slice) {
  slice.values[threadIdx.x] += slice.count;
}
__device__ __noinline__ void pass_on(int* values) {
  // expect shared_memory_for_a_child: error invalid-launch
  // expect local_memory_for_a_child: error invalid-launch
  increment_slice<<<1, 4>>>({4, values});
}
__global__ void hand_down(int* values, int choice) {
  __shared__ int tile[4];
  int own[4] = {};
  pass_on(choice == 0 ? values : choice == 1 ? tile : own);
}
SCENARIO(global_memory_for_a_child) {
  hand_down<<<1, 1>>>(Buffer<int>(4), 0);
}
SCENARIO(shared_memory_for_a_child) {
  hand_down<<<1, 1>>>(Buffer<int>(4), 1);
}
SCENARIO(local_memory_for_a_child) {
  hand_down<<<1, 1>>>(Buffer<int>(4), 2);
}

__global__ void recurse(int left) {
  // expect recursion_that_never_ends: error invalid-launch
  if (left != 0) recurse<<<1, 1>>>(left - 1);
}
SCENARIO(recursion_that_ends) {
  recurse<<<1, 1>>>(100);
}
SCENARIO(recursion_that_never_ends) {
  recurse<<<1, 1>>>(-1);
}

__global__ void launch_many() {
  // expect more_launches_than_room: warning invalid-launch
  recurse<<<1, 1>>>(0);
}
SCENARIO(more_launches_than_room) {
  launch_many<<<3, 700>>>();
}
SCENARIO(many_launches_with_room) {
  cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 2100);
  launch_many<<<3, 700>>>();
}

__global__ void poll_child(volatile int* flag) {
  increment<<<1, 1>>>(const_cast<int*>(flag));
  while (*flag == 0) continue;
}
SCENARIO(parent_polls_for_its_child) {
  // expect parent_polls_for_its_child: error unsupported
  poll_child<<<1, 1>>>(Buffer<int>(1));
}
