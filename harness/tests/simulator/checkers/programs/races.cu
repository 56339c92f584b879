// Races and barriers inside a kernel, beside the correct code that looks most like them.
#include <cooperative_groups.h>

#include "scenario.cuh"

__global__ void rotate(int* out, int distance, int sync) {
  __shared__ int tile[64];
  // expect neighbour_warp_without_barrier: error shared-race
  // expect syncwarp_does_not_reach_other_warps: error shared-race
  // expect neighbour_lane_without_syncwarp: warning warp-sync
  // expect tile_sync_does_not_reach_other_tiles: warning warp-sync
  tile[threadIdx.x] = threadIdx.x;
  if (sync == 1) __syncthreads();
  if (sync == 2) __syncwarp();
  if (sync == 3) cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block()).sync();
  out[threadIdx.x] = tile[threadIdx.x ^ distance];
}
SCENARIO(neighbour_warp_with_barrier) {
  rotate<<<1, 64>>>(Buffer<int>(64), 32, 1);
}
SCENARIO(neighbour_warp_without_barrier) {
  rotate<<<1, 64>>>(Buffer<int>(64), 32, 0);
}
SCENARIO(syncwarp_does_not_reach_other_warps) {
  rotate<<<1, 64>>>(Buffer<int>(64), 32, 2);
}
SCENARIO(neighbour_lane_with_syncwarp) {
  rotate<<<1, 64>>>(Buffer<int>(64), 1, 2);
}
SCENARIO(neighbour_lane_without_syncwarp) {
  rotate<<<1, 64>>>(Buffer<int>(64), 1, 0);
}
SCENARIO(tile_sync_within_the_tile) {
  rotate<<<1, 64>>>(Buffer<int>(64), 4, 3);
}
SCENARIO(tile_sync_does_not_reach_other_tiles) {
  rotate<<<1, 64>>>(Buffer<int>(64), 8, 3);
}
SCENARIO(own_slot_without_barrier) {
  rotate<<<1, 64>>>(Buffer<int>(64), 0, 0);
}

__global__ void overwrite_after_broadcast(int* out, int writer) {
  __shared__ volatile int value;
  if (threadIdx.x == 0) value = 1;
  __syncthreads();
  out[threadIdx.x] = value;
  __syncwarp();
  // expect last_reader_overwrites: error shared-race
  if (threadIdx.x == writer) value = 2;
}
SCENARIO(last_reader_overwrites) {
  overwrite_after_broadcast<<<1, 96>>>(Buffer<int>(96), 95);
}

__global__ void lockstep_sum(int* out) {
  __shared__ volatile int sums[64];
  sums[threadIdx.x] = sums[threadIdx.x + 32] = 1;
  __syncthreads();
  // expect volatile_warp_reduction: warning warp-sync
  for (int step = 32; step > 0; step /= 2) sums[threadIdx.x] += sums[threadIdx.x + step];
  if (threadIdx.x == 0) *out = sums[0];
}
SCENARIO(volatile_warp_reduction) {
  const Buffer<int> out(1);
  lockstep_sum<<<1, 32>>>(out);
  verify(out.at(0) == 64);
}

__global__ void store_to_one(int* out, int factor) {
  // expect all_store_the_same_value: warning global-race
  // expect lanes_store_different_values: error global-race
  // expect blocks_store_different_values: error global-race
  *out = 1 + factor * (threadIdx.x + blockIdx.x);
}
SCENARIO(all_store_the_same_value) {
  store_to_one<<<2, 1>>>(Buffer<int>(1), 0);
}
SCENARIO(lanes_store_different_values) {
  store_to_one<<<1, 32>>>(Buffer<int>(1), 1);
}
SCENARIO(blocks_store_different_values) {
  store_to_one<<<2, 1>>>(Buffer<int>(1), 1);
}
SCENARIO(launches_store_different_values) {
  const Buffer<int> out(1);
  for (const int factor : {1, 2}) store_to_one<<<1, 1>>>(out, factor);
}

__global__ void store_bytes(char* out) {
  out[threadIdx.x * gridDim.x + blockIdx.x] = blockIdx.x;
}
SCENARIO(blocks_share_a_word_but_no_byte) {
  store_bytes<<<4, 32>>>(Buffer<char>(128));
}

__global__ void zero_then_add(int* total) {
  // expect zeroed_by_one_block_for_all: error global-race
  if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;
  __syncthreads();
  atomicAdd(total, 1);
}
SCENARIO(zeroed_by_the_only_block) {
  zero_then_add<<<1, 64>>>(Buffer<int>(1));
}
SCENARIO(zeroed_by_one_block_for_all) {
  zero_then_add<<<2, 64>>>(Buffer<int>(1));
}

__global__ void last_block_adds(volatile int* parts, unsigned* ticket, int* total, bool fences) {
  // expect ticket_without_fence: error global-race
  parts[blockIdx.x] = 2;
  if (fences) __threadfence();
  if (atomicInc(ticket, gridDim.x) != gridDim.x - 1) return;
  for (int block = 0; block < gridDim.x; ++block) *total += parts[block];
  *ticket = 0;
}
void add_in_last_block(bool fences) {
  const Buffer<int> parts(5), total(1);
  last_block_adds<<<5, 1>>>(parts, Buffer<unsigned>(1), total, fences);
  verify(total.at(0) == 10);
}
SCENARIO(ticket_with_fence) {
  add_in_last_block(true);
}
SCENARIO(ticket_without_fence) {
  add_in_last_block(false);
}

__global__ void count_under_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *count += 1;
  __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(every_thread_takes_a_lock) {
  const Buffer<int> count(1);
  count_under_lock<<<3, 70>>>(Buffer<int>(1), count);
  verify(count.at(0) == 210);
}

__global__ void wait_for_later_block(volatile int* flag, int* data) {
  if (blockIdx.x == gridDim.x - 1) {
    data[0] = 42;
    __threadfence();
    *flag = 1;
    return;
  }
  while (*flag == 0) continue;
  __threadfence();
  data[1 + blockIdx.x] = data[0];
}
SCENARIO(polling_a_flag_that_a_later_block_sets) {
  const Buffer<int> data(4);
  wait_for_later_block<<<4, 1>>>(Buffer<int>(1), data);
  verify(data.at(1) == 42);
}

__global__ void float_maximum(int* bits) {
  int seen = *bits;
  for (int assumed = seen + 1; assumed != seen;) {
    assumed = seen;
    seen = atomicCAS(bits, assumed, __float_as_int(fmaxf(__int_as_float(assumed), threadIdx.x + blockIdx.x)));
  }
}
SCENARIO(compare_and_swap_loop) {
  const Buffer<float> largest(1);
  float_maximum<<<3, 64>>>(reinterpret_cast<int*>(largest.data));
  verify(largest.at(0) == 65);
}

__global__ void barrier_in_branch(int* out, int limit) {
  if (threadIdx.x < limit) {
    atomicAdd(out, 1);
    // expect some_threads_skip_a_barrier: error barrier-divergence
    // expect a_whole_warp_skips_a_barrier: error barrier-divergence
    __syncthreads();
    atomicAdd(out, 2);
  }
  __syncthreads();
}
SCENARIO(all_threads_take_the_branch) {
  barrier_in_branch<<<1, 64>>>(Buffer<int>(1), 64);
}
SCENARIO(some_threads_skip_a_barrier) {
  barrier_in_branch<<<1, 64>>>(Buffer<int>(1), 50);
}
SCENARIO(a_whole_warp_skips_a_barrier) {
  barrier_in_branch<<<1, 64>>>(Buffer<int>(1), 32);
}

__global__ void early_return(int* out, int count) {
  __shared__ int tile[64];
  if (threadIdx.x >= count) return;
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[count - 1 - threadIdx.x];
}
SCENARIO(exited_threads_count_as_arrived) {
  const Buffer<int> out(64);
  early_return<<<1, 64>>>(out, 40);
  verify(out.at(0) == 39);
}

__global__ void shuffle_in_branch(int* out, unsigned mask) {
  // expect mask_names_absent_lanes: error barrier-divergence
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_xor_sync(mask, threadIdx.x, 1);
  __syncthreads();
}
SCENARIO(mask_names_present_lanes) {
  shuffle_in_branch<<<1, 32>>>(Buffer<int>(16), 0xffff);
}
SCENARIO(mask_names_absent_lanes) {
  shuffle_in_branch<<<1, 32>>>(Buffer<int>(16), ~0U);
}
