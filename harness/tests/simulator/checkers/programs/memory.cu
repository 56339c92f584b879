// Bad addresses, in kernels and on the host.
#include "scenario.cuh"

__global__ void fill(int* out, int count, int shift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // expect one_past_the_end: error out-of-bounds
  // expect before_the_start: error out-of-bounds
  // expect host_pointer: error out-of-bounds
  // expect null_pointer: error out-of-bounds
  // expect freed_before_launch: error use-after-free
  if (i < count) out[i + shift] = i;
}

SCENARIO(exactly_to_the_end) {
  const Buffer<int> out(100);
  fill<<<4, 32>>>(out, 100, 0);
  verify(out.at(99) == 99);
}
SCENARIO(one_past_the_end) {
  const Buffer<int> out(128), neighbour(128);
  fill<<<5, 32>>>(out, 129, 0);
  verify(neighbour.at(0) == 0 && out.at(127) == 127);
}
SCENARIO(before_the_start) {
  fill<<<1, 32>>>(Buffer<int>(32), 32, -1);
}
SCENARIO(pointer_outside_but_access_inside) {
  fill<<<1, 32>>>(Buffer<int>(32).data - 5, 32, 5);
}
SCENARIO(host_pointer) {
  int local[32];
  fill<<<1, 32>>>(local, 32, 0);
  verify(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
SCENARIO(null_pointer) {
  fill<<<1, 32>>>(nullptr, 32, 0);
}
SCENARIO(freed_before_launch) {
  int* stale = Buffer<int>(32);
  const Buffer<int> successor(32);
  fill<<<1, 32>>>(stale, 32, 0);
}

__global__ void two_tiles(int* out, int reach) {
  __shared__ int first[32];
  __shared__ int second[32];
  first[threadIdx.x] = second[threadIdx.x] = threadIdx.x;
  __syncthreads();
  // expect into_the_next_shared_array: error out-of-bounds
  out[threadIdx.x] = first[reach - threadIdx.x] + second[31 - threadIdx.x];
}
SCENARIO(within_a_shared_array) {
  two_tiles<<<1, 32>>>(Buffer<int>(32), 31);
}
SCENARIO(into_the_next_shared_array) {
  two_tiles<<<1, 32>>>(Buffer<int>(32), 32);
}

__global__ void dynamic_tile() {
  extern __shared__ int tile[];
  // expect shared_size_in_elements: error out-of-bounds
  tile[threadIdx.x] = 1;
}
SCENARIO(shared_size_in_bytes) {
  dynamic_tile<<<1, 32, 32 * sizeof(int)>>>();
}
SCENARIO(shared_size_in_elements) {
  dynamic_tile<<<1, 32, 32>>>();
}

__constant__ int weights[5];
__global__ void look_up(int* out, int in_local, int in_constant) {
  int squares[8];
  for (int k = 0; k < 8; ++k) squares[k] = k * k;
  // expect past_a_local_array: error out-of-bounds
  // expect past_a_constant_array: error out-of-bounds
  *out = squares[in_local] + weights[in_constant];
}
SCENARIO(last_local_and_constant_elements) {
  look_up<<<1, 1>>>(Buffer<int>(1), 7, 4);
}
SCENARIO(past_a_local_array) {
  look_up<<<1, 1>>>(Buffer<int>(1), 8, 4);
}
SCENARIO(past_a_constant_array) {
  look_up<<<1, 1>>>(Buffer<int>(1), 7, 5);
}

__global__ void load_four(const float* in, float4* out, int offset) {
  // expect vector_at_odd_offset: error misaligned
  // expect vector_over_the_end: error out-of-bounds
  *out = *reinterpret_cast<const float4*>(in + offset);
}
SCENARIO(vector_at_aligned_offset) {
  load_four<<<1, 1>>>(Buffer<float>(10), Buffer<float4>(1), 4);
}
SCENARIO(vector_at_odd_offset) {
  load_four<<<1, 1>>>(Buffer<float>(10), Buffer<float4>(1), 1);
}
SCENARIO(vector_over_the_end) {
  load_four<<<1, 1>>>(Buffer<float>(10), Buffer<float4>(1), 8);
}

__global__ void add_atomically(int* counts) {
  // expect fault_inside_a_cuda_header: error out-of-bounds
  atomicAdd(&counts[threadIdx.x], 1);
}
SCENARIO(fault_inside_a_cuda_header) {
  add_atomically<<<1, 33>>>(Buffer<int>(32));
}

__global__ void use_heap(int* out, bool frees_early) {
  volatile int* block = new int[4];
  block[1] = 5;
  if (frees_early) delete[] block;
  // expect heap_block_after_delete: error use-after-free
  *out = block[1];
  if (!frees_early) delete[] block;
}
SCENARIO(heap_block_before_delete) {
  use_heap<<<1, 1>>>(Buffer<int>(1), false);
}
SCENARIO(heap_block_after_delete) {
  use_heap<<<1, 1>>>(Buffer<int>(1), true);
}

SCENARIO(host_reads_device_memory) {
  const Buffer<int> values(4);
  // expect host_reads_device_memory: error host-access
  std::printf("%d\n", values.data[2]);
}
SCENARIO(host_uses_freed_pinned_memory) {
  int* pinned = nullptr;
  cudaMallocHost(&pinned, 64);
  cudaFreeHost(pinned);
  // expect host_uses_freed_pinned_memory: error use-after-free
  *static_cast<volatile int*>(pinned) = 1;
}
SCENARIO(never_freed) {
  int* values = nullptr;
  // expect never_freed: warning leak
  cudaMalloc(&values, 64);
}
SCENARIO(freed_by_reset) {
  int* values = nullptr;
  cudaMalloc(&values, 64);
  cudaDeviceReset();
}
SCENARIO(freed_by_static_destructor) {
  static const Buffer<int> kept(16);
}
