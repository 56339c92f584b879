// Order by atomics, fences, locks and barriers for part of a block or for the grid, rightly and wrongly.
#include <cooperative_groups.h>

#include "scenario.cuh"

template <typename T>
__global__ void append(int* list, T* count) {
  // expect slot_read_before_the_atomic: error global-race
  // expect volatile_slot_read_before_the_atomic: error global-race
  // expect lanes_read_one_slot: error global-race
  const int slot = *count;
  atomicAdd(const_cast<int*>(count), 1);
  list[slot * 32 + threadIdx.x] = 1;
}
SCENARIO(slot_read_before_the_atomic) {
  append<int><<<4, 1>>>(Buffer<int>(128), Buffer<int>(1));
}
SCENARIO(volatile_slot_read_before_the_atomic) {
  append<volatile int><<<4, 1>>>(Buffer<int>(128), Buffer<int>(1));
}
SCENARIO(lanes_read_one_slot) {
  append<int><<<1, 32>>>(Buffer<int>(128), Buffer<int>(1));
}

__global__ void lower_by_exchange(int* lowest) {
  // expect minimum_in_two_steps: error global-race
  atomicExch(lowest, min(*lowest, -static_cast<int>(blockIdx.x)));
}
SCENARIO(minimum_in_two_steps) {
  lower_by_exchange<<<4, 1>>>(Buffer<int>(1));
}

template <typename T>
__global__ void raise_if_higher(T* highest, int* changed) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  // expect read_decides_on_the_atomic: warning global-race
  const bool is_higher = *highest < own;
  if (is_higher) atomicMax(const_cast<int*>(highest), own);
  changed[own] = is_higher;
}
SCENARIO(read_decides_on_the_atomic) {
  raise_if_higher<int><<<2, 64>>>(Buffer<int>(1), Buffer<int>(128));
}
SCENARIO(volatile_read_decides_on_the_atomic) {
  raise_if_higher<volatile int><<<2, 64>>>(Buffer<int>(1), Buffer<int>(128));
}

__global__ void lower_in_shared(int* out) {
  __shared__ int lowest[2];
  if (threadIdx.x < 2) lowest[threadIdx.x] = 100;
  __syncthreads();
  // expect read_of_a_fixed_address_decides: warning shared-race
  if (lowest[1] > 99 - threadIdx.x) atomicMin(&lowest[1], 99 - threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = lowest[1];
}
SCENARIO(read_of_a_fixed_address_decides) {
  lower_in_shared<<<1, 64>>>(Buffer<int>(64));
}

__global__ void append_and_count(int* list, int* count, bool waits) {
  list[atomicAdd(count, 1)] = threadIdx.x;
  if (waits) __syncthreads();
  // expect last_thread_reads_the_count_early: error global-race
  if (threadIdx.x == 64) list[65] = *count;
}
SCENARIO(last_thread_reads_the_count_after_a_barrier) {
  append_and_count<<<1, 65>>>(Buffer<int>(66), Buffer<int>(1), true);
}
SCENARIO(last_thread_reads_the_count_early) {
  append_and_count<<<1, 65>>>(Buffer<int>(66), Buffer<int>(1), false);
}

__global__ void reset_and_count(volatile int* count) {
  // expect volatile_reset_beside_atomics: error global-race
  if (blockIdx.x == 0) *count = 0;
  atomicAdd(const_cast<int*>(count), 1);
}
SCENARIO(volatile_reset_beside_atomics) {
  reset_and_count<<<3, 1>>>(Buffer<int>(1));
}

__global__ void peek_at_byte(volatile char* bytes, int* seen, int which) {
  // expect byte_of_another_block: error global-race
  bytes[blockIdx.x] = 1;
  if (blockIdx.x == 2) *seen = bytes[which];
}
SCENARIO(byte_of_another_block) {
  peek_at_byte<<<4, 1>>>(Buffer<char>(4), Buffer<int>(1), 0);
}
SCENARIO(own_byte_of_a_common_word) {
  peek_at_byte<<<4, 1>>>(Buffer<char>(4), Buffer<int>(1), 2);
}

__global__ void count_in_block_scope(int* counts, int spacing) {
  // expect block_scope_between_blocks: error global-race
  atomicAdd_block(&counts[blockIdx.x * spacing], 1);
}
SCENARIO(block_scope_between_blocks) {
  count_in_block_scope<<<2, 64>>>(Buffer<int>(2), 0);
}
SCENARIO(block_scope_within_blocks) {
  count_in_block_scope<<<2, 64>>>(Buffer<int>(2), 1);
}

// Blocks from `first_fencing` on fence after taking their lock.
__global__ void deposit(int* locks, int lock_count, volatile int* balance, int first_fencing) {
  int* lock = &locks[blockIdx.x % lock_count];
  while (atomicCAS(lock, 0, 1) != 0) continue;
  if (blockIdx.x >= first_fencing) __threadfence();
  // expect two_locks_round_one_variable: error global-race
  // expect no_fence_after_the_lock: error global-race
  // expect first_block_has_no_fence_after_the_lock: error global-race
  *balance = *balance + 10;
  __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(one_lock_with_both_fences) {
  deposit<<<40, 1>>>(Buffer<int>(2), 1, Buffer<int>(1), 0);
}
SCENARIO(two_locks_round_one_variable) {
  deposit<<<4, 1>>>(Buffer<int>(2), 2, Buffer<int>(1), 0);
}
SCENARIO(no_fence_after_the_lock) {
  deposit<<<4, 1>>>(Buffer<int>(2), 1, Buffer<int>(1), 4);
}
SCENARIO(first_block_has_no_fence_after_the_lock) {
  deposit<<<4, 1>>>(Buffer<int>(2), 1, Buffer<int>(1), 1);
}

__global__ void merge_under_block_lock(int* lock, int* bins) {
  while (threadIdx.x == 0 && atomicExch(lock, 1) != 0) continue;
  __syncthreads();
  __threadfence();
  bins[(threadIdx.x + 32 * blockIdx.x) % 64] += 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) *lock = 0;
}
SCENARIO(one_thread_takes_the_lock_for_its_block) {
  const Buffer<int> bins(64);
  merge_under_block_lock<<<3, 64>>>(Buffer<int>(1), bins);
  verify(bins.at(5) == 3);
}

__global__ void post_message(int* message, int* ready, int fencing_lane, bool block_fence) {
  if (blockIdx.x == 1) {
    while (threadIdx.x == 0 && atomicAdd(ready, 0) == 0) continue;
    if (threadIdx.x == 0) message[1] = message[0];
    return;
  }
  // expect fence_by_another_lane: error global-race
  // expect fence_of_block_scope: error global-race
  if (threadIdx.x == 0) message[0] = 42;
  if (threadIdx.x == fencing_lane) block_fence ? __threadfence_block() : __threadfence();
  if (threadIdx.x == 0) atomicExch(ready, 1);
}
SCENARIO(fence_by_the_writer) {
  post_message<<<2, 32>>>(Buffer<int>(2), Buffer<int>(1), 0, false);
}
SCENARIO(fence_by_another_lane) {
  post_message<<<2, 32>>>(Buffer<int>(2), Buffer<int>(1), 1, false);
}
SCENARIO(fence_of_block_scope) {
  post_message<<<2, 32>>>(Buffer<int>(2), Buffer<int>(1), 0, true);
}

// As in the textbooks, no fence follows the ticket.
__global__ void last_block_reads_all(int* parts, unsigned* ticket, int* sums) {
  __shared__ bool is_last;
  parts[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(ticket, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  for (int block = 0; block < gridDim.x; ++block)
    sums[threadIdx.x] += parts[block * blockDim.x + threadIdx.x];
  if (threadIdx.x == 0) *ticket = 0;
}
SCENARIO(every_thread_fences_before_the_ticket) {
  const Buffer<int> sums(64);
  last_block_reads_all<<<50, 64>>>(Buffer<int>(50 * 64), Buffer<unsigned>(1), sums);
  verify(sums.at(63) == 50);
}

__global__ void swap_in_halves(int* out, int distance) {
  __shared__ int tile[128];
  // expect named_barrier_for_the_other_half: error shared-race
  tile[threadIdx.x] = threadIdx.x;
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  out[threadIdx.x] = tile[threadIdx.x ^ distance];
}
SCENARIO(named_barrier_for_the_own_half) {
  swap_in_halves<<<1, 128>>>(Buffer<int>(128), 32);
}
SCENARIO(named_barrier_for_the_other_half) {
  swap_in_halves<<<1, 128>>>(Buffer<int>(128), 64);
}

__global__ void mirror_twice(int* first, int* second, bool syncs_between) {
  const auto grid = cooperative_groups::this_grid();
  const int own = grid.thread_rank();
  for (int round = 0; round < 3; ++round) {
    first[own] = round + own;
    grid.sync();
    // expect one_grid_sync_missing: error global-race
    second[own] = first[grid.size() - 1 - own];
    if (syncs_between || round != 1) grid.sync();
  }
}
void launch_mirror(bool syncs_between) {
  Buffer<int> first(40 * 64), second(40 * 64);
  void* arguments[] = {&first.data, &second.data, &syncs_between};
  cudaLaunchCooperativeKernel(mirror_twice, 40, 64, arguments);
}
SCENARIO(grid_sync_after_each_step) {
  launch_mirror(true);
}
SCENARIO(one_grid_sync_missing) {
  launch_mirror(false);
}

__device__ void wait_for_all_blocks(volatile int* arrivals, int round) {
  __threadfence();
  atomicAdd(const_cast<int*>(arrivals), 1);
  while (*arrivals < round * gridDim.x) continue;
  __threadfence();
}
// Only the last block to arrive, which need not wait, writes what the others read too early.
__global__ void read_from_last_block(int* values, int* arrivals, bool waits_between) {
  wait_for_all_blocks(arrivals, 1);
  // expect counting_barrier_missing_before_another: error global-race
  if (blockIdx.x == gridDim.x - 1) values[blockIdx.x] = 7;
  if (waits_between) wait_for_all_blocks(arrivals, 2);
  if (blockIdx.x != gridDim.x - 1) values[blockIdx.x] = values[gridDim.x - 1];
  wait_for_all_blocks(arrivals, waits_between ? 3 : 2);
}
SCENARIO(counting_barrier_after_each_step) {
  const Buffer<int> values(4);
  read_from_last_block<<<4, 1>>>(values, Buffer<int>(1), true);
  verify(values.at(0) == 7);
}
SCENARIO(counting_barrier_missing_before_another) {
  read_from_last_block<<<4, 1>>>(Buffer<int>(4), Buffer<int>(1), false);
}

__global__ void reverse_in_guard(int* out, int count) {
  __shared__ int tile[64];
  if (threadIdx.x < count) {
    tile[threadIdx.x] = threadIdx.x;
    // expect threads_skip_a_barrier_and_work_on: warning barrier-divergence
    __syncthreads();
    out[threadIdx.x] = tile[count - 1 - threadIdx.x];
  } else {
    out[threadIdx.x] = -1;
  }
}
SCENARIO(no_thread_skips_the_guarded_barrier) {
  reverse_in_guard<<<1, 64>>>(Buffer<int>(64), 0);
  reverse_in_guard<<<1, 64>>>(Buffer<int>(64), 64);
}
SCENARIO(threads_skip_a_barrier_and_work_on) {
  reverse_in_guard<<<1, 64>>>(Buffer<int>(64), 40);
}
