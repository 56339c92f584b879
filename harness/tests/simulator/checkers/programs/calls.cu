// Calls that fail, programs that do not end well, and what the simulator cannot run.
#include <cassert>

#include "scenario.cuh"

__global__ void nothing() {}

void launch(dim3 grid, dim3 block, size_t shared = 0) {
  // expect empty_grid: error invalid-launch
  // expect grid_and_block_swapped: error invalid-launch
  // expect too_much_shared_memory: error invalid-launch
  nothing<<<grid, block, shared>>>();
}
SCENARIO(largest_launch) {
  launch(3, {32, 32}, 48 << 10);
}
SCENARIO(empty_grid) {
  launch(0, 32);
}
SCENARIO(grid_and_block_swapped) {
  launch(256, 4096);
}
SCENARIO(too_much_shared_memory) {
  launch(1, 1, 49 << 10);
}

SCENARIO(address_of_the_pointer_freed) {
  Buffer<int> values(4);
  // expect address_of_the_pointer_freed: error api-error
  cudaFree(&values.data);
}
SCENARIO(arguments_swapped) {
  int host[4] = {};
  const Buffer<int> values(4);
  // expect arguments_swapped: error api-error
  cudaMemcpy(host, values, sizeof host, cudaMemcpyHostToDevice);
}
SCENARIO(copy_too_long) {
  int host[5] = {};
  const Buffer<int> values(4);
  // expect copy_too_long: error out-of-bounds
  // expect copy_too_long: error api-error
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
}
SCENARIO(copy_of_nothing) {
  cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice);
}
SCENARIO(stream_destroyed_twice) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  // expect stream_destroyed_twice: error api-error
  cudaStreamDestroy(stream);
}

__global__ void number_cells(cudaPitchedPtr cells) {
  char* row = static_cast<char*>(cells.ptr) + (threadIdx.z * cells.ysize + threadIdx.y) * cells.pitch;
  reinterpret_cast<int*>(row)[threadIdx.x] += 100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
}
// Copies 2 x 2 x `depth` cells from (1, 1, 1) of a 5 x 3 x 4 array.
void copy_part_of_volume(int (&host)[4][2][2], size_t depth) {
  const cudaExtent whole = make_cudaExtent(5 * sizeof(int), 3, 4);
  cudaMemcpy3DParms copy = {};
  cudaMalloc3D(&copy.srcPtr, whole);
  verify(copy.srcPtr.pitch == 512 && copy.srcPtr.xsize == 20 && copy.srcPtr.ysize == 3);
  cudaMemset3D(copy.srcPtr, 0, whole);
  number_cells<<<1, dim3(5, 3, 4)>>>(copy.srcPtr);
  copy.srcPos = make_cudaPos(sizeof(int), 1, 1);
  copy.dstPtr = make_cudaPitchedPtr(host, sizeof host[0][0], 2, 2);
  copy.extent = make_cudaExtent(2 * sizeof(int), 2, depth);
  copy.kind = cudaMemcpyDeviceToHost;
  // expect volume_copy_too_deep: error out-of-bounds
  // expect volume_copy_too_deep: error api-error
  cudaMemcpy3D(&copy);
  cudaFree(copy.srcPtr.ptr);
}
SCENARIO(volume_copy) {
  int host[4][2][2] = {};
  copy_part_of_volume(host, 3);
  verify(host[0][0][0] == 111 && host[1][1][0] == 221 && host[2][1][1] == 322 && host[3][0][0] == 0);
}
SCENARIO(volume_copy_too_deep) {
  int host[4][2][2] = {};
  copy_part_of_volume(host, 4);
}

cudaError_t allocate_too_much() {
  void* pointer = nullptr;
  // expect failure_handled: warning api-error
  // expect handler_exits_with_zero: error api-error
  return cudaMalloc(&pointer, 1ULL << 50);
}
SCENARIO(failure_handled) {
  verify(allocate_too_much() == cudaGetLastError());
}
SCENARIO(handler_exits_with_zero) {
  std::puts(cudaGetErrorString(allocate_too_much()));
  std::exit(0);
}

__global__ void misbehave(volatile int* value, int how) {
  // expect endless_kernel: error timeout
  while (how == 0) *value += 1;
  // expect endless_wait: error timeout
  while (how == 1 && *value == 0) continue;
  // expect failed_assertion: error crash
  assert(how != 2);
}
SCENARIO(endless_kernel) {
  misbehave<<<1, 1>>>(Buffer<int>(1), 0);
}
SCENARIO(endless_wait) {
  misbehave<<<2, 64>>>(Buffer<int>(1), 1);
}
SCENARIO(failed_assertion) {
  misbehave<<<1, 1>>>(Buffer<int>(1), 2);
}
SCENARIO(endless_calls) {
  // expect endless_calls: error timeout
  while (true) cudaDeviceSynchronize();
}
SCENARIO(host_crash) {
  volatile int* volatile pointer = nullptr;
  // expect host_crash: error crash
  *pointer = 1;
}

__global__ void signal_profiler(bool really) {
  // expect unknown_instruction: error unsupported
  if (really) asm volatile("pmevent 1;");
}
SCENARIO(unknown_instruction_never_reached) {
  signal_profiler<<<1, 32>>>(false);
}
SCENARIO(unknown_instruction) {
  signal_profiler<<<1, 32>>>(true);
}
SCENARIO(memory_of_another_process) {
  cudaIpcMemHandle_t handle;
  // expect memory_of_another_process: error unsupported
  cudaIpcGetMemHandle(&handle, nullptr);
}
