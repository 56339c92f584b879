// Asynchronous copies and barriers that are used too soon or too late, and their correct look-alikes.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "scenario.cuh"

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int threads = 64;
constexpr int rounds = 4;

enum Slip {
  none,
  no_wait,
  short_wait,
  no_commit,
  no_barrier,
  late_wait,
  early_refill,
  no_init,
  wrong_count,
  too_far
};

// Each kernel sends rows of numbers through shared memory, and sums what another warp has fetched.
void launch(void (*kernel)(const int*, int*, Slip), Slip slip) {
  int numbers[rounds * threads];
  for (int i = 0; i < rounds * threads; ++i) numbers[i] = i / threads + 1;
  const Buffer<int> in(rounds * threads);
  const Buffer<int> out(threads);
  cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  kernel<<<1, threads>>>(in, out, slip);
  const int sum = out.at(0);
  verify(slip != none || sum == rounds * (rounds + 1) / 2);
}

__global__ void two_stages(const int* in, int* out, Slip slip) {
  __shared__ int stages[2][threads];
  const int t = threadIdx.x;
  for (int round = -1; round < rounds; ++round) {
    if (round + 1 < rounds + (slip == too_far)) {
      // expect read_without_wait: error shared-race
      // expect wait_for_too_few_groups: error shared-race
      // expect wait_without_commit: error shared-race
      // expect wait_without_barrier: error shared-race
      // expect barrier_before_wait: error shared-race
      // expect refill_too_early: error shared-race
      // expect prefetch_past_the_end: error out-of-bounds
      __pipeline_memcpy_async(&stages[(round + 1) % 2][t], &in[(round + 1) * threads + t], sizeof(int));
    }
    if (slip != no_commit) __pipeline_commit();
    if (round < 0) continue;
    if (slip == late_wait) __syncthreads();
    if (slip != no_wait) __pipeline_wait_prior(slip == short_wait ? 2 : 1);
    if (slip != no_barrier && slip != late_wait) __syncthreads();
    // expect read_without_wait: error shared-race
    // expect wait_for_too_few_groups: error shared-race
    // expect wait_without_commit: error shared-race
    // expect wait_without_barrier: error shared-race
    // expect barrier_before_wait: error shared-race
    // expect refill_too_early: error shared-race
    out[t] += stages[round % 2][threads - 1 - t];
    if (slip != early_refill) __syncthreads();
  }
}

SCENARIO(double_buffer) {
  launch(two_stages, none);
}
SCENARIO(read_without_wait) {
  launch(two_stages, no_wait);
}
SCENARIO(wait_for_too_few_groups) {
  launch(two_stages, short_wait);
}
SCENARIO(wait_without_commit) {
  launch(two_stages, no_commit);
}
SCENARIO(wait_without_barrier) {
  launch(two_stages, no_barrier);
}
SCENARIO(barrier_before_wait) {
  launch(two_stages, late_wait);
}
SCENARIO(refill_too_early) {
  launch(two_stages, early_refill);
}
SCENARIO(prefetch_past_the_end) {
  launch(two_stages, too_far);
}

// The first warp has waited for its copies before the second reads them, but only by chance.
__global__ void own_element(const int* in, int* out, Slip slip) {
  __shared__ int stage[threads];
  const int t = threadIdx.x;
  for (int round = 0; round < rounds; ++round) {
    // expect own_copy_without_wait: error shared-race
    // expect wait_that_only_ran_first: error shared-race
    __pipeline_memcpy_async(&stage[t], &in[round * threads + t], sizeof(int));
    __pipeline_commit();
    if (slip == late_wait) __syncthreads();
    if (slip != no_wait) __pipeline_wait_prior(0);
    // expect own_copy_without_wait: error shared-race
    // expect wait_that_only_ran_first: error shared-race
    out[t] += stage[slip == late_wait ? t % 32 : t];
    if (slip == late_wait) __syncthreads();
  }
}

SCENARIO(own_copy_needs_no_barrier) {
  launch(own_element, none);
}
SCENARIO(own_copy_without_wait) {
  launch(own_element, no_wait);
}
SCENARIO(wait_that_only_ran_first) {
  launch(own_element, late_wait);
}

// For compute capability 9.0 this is one thread's bulk copy.
__global__ void through_barrier(const int* in, int* out, Slip slip) {
  __shared__ alignas(16) int stage[threads];
  __shared__ Barrier barrier;
  const auto block = cg::this_thread_block();
  // expect barrier_used_at_once: error shared-race
  if (threadIdx.x == 0 && slip != no_init) init(&barrier, slip == wrong_count ? threads + 1 : threads);
  if (slip != no_barrier) block.sync();
  for (int round = 0; round < rounds; ++round) {
    // expect arrival_without_wait: error shared-race
    // expect one_phase_a_round: error shared-race
    // expect barrier_never_initialised: error uninitialized-read
    cuda::memcpy_async(block, stage, in + round * threads, cuda::aligned_size_t<16>(sizeof stage), barrier);
    // expect barrier_used_at_once: error shared-race
    auto token = barrier.arrive();
    // expect count_too_high: error barrier-divergence
    if (slip != no_wait) barrier.wait(std::move(token));
    if (slip == no_wait) block.sync();
    // expect arrival_without_wait: error shared-race
    // expect one_phase_a_round: error shared-race
    out[threadIdx.x] += stage[threads - 1 - threadIdx.x];
    if (slip != early_refill) barrier.arrive_and_wait();
  }
}

SCENARIO(copy_with_barrier) {
  launch(through_barrier, none);
}
SCENARIO(arrival_without_wait) {
  launch(through_barrier, no_wait);
}
SCENARIO(one_phase_a_round) {
  launch(through_barrier, early_refill);
}
SCENARIO(barrier_never_initialised) {
  launch(through_barrier, no_init);
}
SCENARIO(barrier_used_at_once) {
  launch(through_barrier, no_barrier);
}
SCENARIO(count_too_high) {
  launch(through_barrier, wrong_count);
}

// An arrival orders only what comes before it.
__global__ void split_barrier(const int* in, int* out, Slip slip) {
  __shared__ int stages[rounds][threads];
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, threads);
  __syncthreads();
  for (int round = 0; round < rounds; ++round) {
    if (slip == none) stages[round][threadIdx.x] = in[round * threads];
    auto token = barrier.arrive();
    // expect write_after_arrival: error shared-race
    if (slip != none) stages[round][threadIdx.x] = in[round * threads + 1];
    barrier.wait(std::move(token));
    // expect write_after_arrival: error shared-race
    out[threadIdx.x] += stages[round][threads - 1 - threadIdx.x];
  }
}

SCENARIO(write_before_arrival) {
  launch(split_barrier, none);
}
SCENARIO(write_after_arrival) {
  launch(split_barrier, late_wait);
}

__global__ void through_pipeline(const int* in, int* out, Slip slip) {
  __shared__ int stages[2][threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int round = 0, fetched = 0; round < rounds; ++round) {
    for (; fetched < rounds && fetched < round + 2; ++fetched) {
      pipeline.producer_acquire();
      // expect stage_read_before_its_wait: error shared-race
      // expect stage_released_before_its_use: error shared-race
      cuda::memcpy_async(block, stages[fetched % 2], in + fetched * threads, sizeof stages[0], pipeline);
      pipeline.producer_commit();
    }
    if (slip != late_wait) pipeline.consumer_wait();
    if (slip == early_refill) pipeline.consumer_release();
    // expect stage_read_before_its_wait: error shared-race
    // expect stage_released_before_its_use: error shared-race
    out[threadIdx.x] += stages[round % 2][threads - 1 - threadIdx.x];
    if (slip == late_wait) pipeline.consumer_wait();
    if (slip != early_refill) pipeline.consumer_release();
  }
}

SCENARIO(pipeline_of_a_block) {
  launch(through_pipeline, none);
}
SCENARIO(stage_read_before_its_wait) {
  launch(through_pipeline, late_wait);
}
SCENARIO(stage_released_before_its_use) {
  launch(through_pipeline, early_refill);
}

__global__ void through_group(const int* in, int* out, Slip slip) {
  __shared__ int stage[threads];
  const auto block = cg::this_thread_block();
  for (int round = 0; round < rounds; ++round) {
    // expect group_syncs_instead_of_waiting: error shared-race
    cg::memcpy_async(block, stage, in + round * threads, sizeof stage);
    slip == no_wait ? block.sync() : cg::wait(block);
    // expect group_syncs_instead_of_waiting: error shared-race
    out[threadIdx.x] += stage[threads - 1 - threadIdx.x];
    block.sync();
  }
}

SCENARIO(group_waits) {
  launch(through_group, none);
}
SCENARIO(group_syncs_instead_of_waiting) {
  launch(through_group, no_wait);
}
