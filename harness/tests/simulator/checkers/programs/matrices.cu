// Misuses of tensor cores, and their correct look-alikes.
#include <mma.h>

#include "scenario.cuh"

using namespace nvcuda::wmma;

using FragmentA = fragment<matrix_a, 16, 16, 16, half, row_major>;
using FragmentB = fragment<matrix_b, 16, 16, 16, half, row_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

struct Use {
  int lanes = 32;
  int offset = 0;  // of A
  int lane_step = 0;
  int load_stride = 16;
  int store_stride = 16;
};

__global__ void multiply(const half* in, float* out, Use use) {
  if (threadIdx.x >= use.lanes) return;
  FragmentA a;
  FragmentB b;
  Sums sums;
  fill_fragment(b, 1);
  fill_fragment(sums, 2);
  // expect half_a_warp: error barrier-divergence
  // expect early_return: error barrier-divergence
  // expect tile_for_each_lane: error barrier-divergence
  // expect odd_pointer: error misaligned
  // expect pointer_at_16_bytes: warning misaligned
  // expect odd_leading_dimension: error misaligned
  // expect load_of_overlapping_rows: warning out-of-bounds
  // expect load_past_the_end: error out-of-bounds
  // expect unwritten_factor: error uninitialized-read
  load_matrix_sync(a, in + use.offset + threadIdx.x * use.lane_step, use.load_stride);
  mma_sync(sums, a, b, sums);
  // expect store_of_overlapping_rows: error out-of-bounds
  // expect store_past_the_end: error out-of-bounds
  // expect two_warps_store_one_tile: warning global-race
  store_matrix_sync(out, sums, use.store_stride, mem_row_major);
}

float multiplied(Use use, int threads = 32, bool written = true) {
  const Buffer<float> out(256);
  multiply<<<1, threads>>>(Buffer<half>(1024, written), out, use);
  return out.at(0);
}

SCENARIO(whole_warp) {
  verify(multiplied({}) == 2);
}
SCENARIO(half_a_warp) {
  multiplied({}, 16);
}
SCENARIO(early_return) {
  multiplied({20});
}
SCENARIO(whole_warp_returns_early) {
  verify(multiplied({32}, 64) == 2);
}
SCENARIO(tile_for_each_lane) {
  multiplied({32, 0, 16});
}
SCENARIO(odd_pointer) {
  multiplied({32, 1});
}
SCENARIO(pointer_at_16_bytes) {
  verify(multiplied({32, 8}) == 2);
}
SCENARIO(odd_leading_dimension) {
  multiplied({32, 0, 0, 18});
}
SCENARIO(one_row_repeated) {
  verify(multiplied({32, 0, 0, 0}) == 2);
}
SCENARIO(load_of_overlapping_rows) {
  multiplied({32, 0, 0, 8});
}
SCENARIO(store_of_overlapping_rows) {
  multiplied({32, 0, 0, 16, 8});
}
SCENARIO(load_past_the_end) {
  multiplied({32, 784});
}
SCENARIO(load_up_to_the_end) {
  verify(multiplied({32, 768}) == 2);
}
SCENARIO(store_past_the_end) {
  multiplied({32, 0, 0, 16, 32});
}
SCENARIO(unwritten_factor) {
  multiplied({}, 32, false);
}
SCENARIO(two_warps_store_one_tile) {
  multiplied({64}, 64);
}

// Only `rows` of A and `columns` of B are written, and only the sums that they make are used.
__global__ void multiply_corner(float* out, int rows, int columns, bool waits) {
  __shared__ half left[16][16], right[16][16];
  __shared__ float result[16][16];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) {
    if (i / 16 < rows) left[i / 16][i % 16] = 1;
    // expect tile_without_barrier: error shared-race
    if (i % 16 < columns) right[i / 16][i % 16] = 2;
  }
  if (waits) __syncthreads();
  if (threadIdx.x >= 32) return;
  FragmentA a;
  FragmentB b;
  Sums sums;
  fill_fragment(sums, 0);
  load_matrix_sync(a, left[0], 16);
  // expect column_that_was_not_written: error uninitialized-read
  load_matrix_sync(b, right[0], 16);
  mma_sync(sums, a, b, sums);
  store_matrix_sync(result[0], sums, 16, mem_row_major);
  if (threadIdx.x < 15) out[threadIdx.x] = result[threadIdx.x / 5][threadIdx.x % 5];
}

float corner(int threads, int rows, int columns, bool waits) {
  const Buffer<float> out(15);
  multiply_corner<<<1, threads>>>(out, rows, columns, waits);
  return out.at(14);
}

SCENARIO(unwritten_padding_that_is_not_used) {
  verify(corner(64, 3, 5, true) == 32);
}
SCENARIO(column_that_was_not_written) {
  corner(64, 3, 4, true);
}
SCENARIO(one_warp_needs_no_barrier) {
  verify(corner(32, 16, 16, false) == 32);
}
SCENARIO(tile_without_barrier) {
  corner(64, 16, 16, false);
}

__global__ void use_fragments_by_hand(float* out, int rows, int row_halves, int lanes) {
  __shared__ alignas(16) half tile[16 * 8];
  for (int i = threadIdx.x; i < 16 * 8; i += 32) tile[i] = 1;
  __syncthreads();
  // The lanes past the sixteenth name no row, so their addresses do not matter.
  const unsigned row = __cvta_generic_to_shared(&tile[threadIdx.x * rows / 16 * row_halves]);
  unsigned a[2];
  // expect row_past_the_end: error out-of-bounds
  // expect misaligned_row: error misaligned
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];" : "=r"(a[0]), "=r"(a[1]) : "r"(row));
  float d[4] = {};
  if (threadIdx.x < lanes) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%4}, {%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        // expect product_in_a_branch: error barrier-divergence
        : "r"(a[0]), "r"(a[1]));
  }
  __syncthreads();
  out[threadIdx.x] = d[3];
}

float by_hand(int rows, int row_halves, int lanes) {
  const Buffer<float> out(32);
  use_fragments_by_hand<<<1, 32>>>(out, rows, row_halves, lanes);
  return out.at(31);
}

SCENARIO(fragments_by_hand) {
  verify(by_hand(16, 8, 32) == 8);
}
SCENARIO(row_past_the_end) {
  by_hand(18, 8, 32);
}
SCENARIO(misaligned_row) {
  by_hand(16, 4, 32);
}
SCENARIO(product_in_a_branch) {
  by_hand(16, 8, 16);
}
