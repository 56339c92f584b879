// Order between streams, and between the host and work in flight.
#include "scenario.cuh"

constexpr int count = 1000;
constexpr size_t bytes = count * sizeof(int);

__global__ void increment(int* values) {
  // expect kernels_in_two_streams: error stream-race
  // expect event_recorded_too_early: error stream-race
  // expect non_blocking_streams_ignore_the_default_one: error stream-race
  values[threadIdx.x] += 1;
}

struct Setting {
  Buffer<int> device{count};
  int* pinned = nullptr;
  int* managed = nullptr;
  cudaStream_t first, second;
  cudaEvent_t event;

  explicit Setting(unsigned flags = cudaStreamDefault) {
    cudaMallocHost(&pinned, bytes);
    cudaMallocManaged(&managed, bytes);
    for (int i = 0; i < count; ++i) pinned[i] = managed[i] = i;
    cudaStreamCreateWithFlags(&first, flags);
    cudaStreamCreateWithFlags(&second, flags);
    cudaEventCreate(&event);
  }
  ~Setting() {
    cudaFreeHost(pinned);
    cudaFree(managed);
  }
};

void two_kernels(void (*between)(Setting&), int offset = 0, unsigned flags = cudaStreamDefault) {
  Setting s(flags);
  cudaEventRecord(s.event, s.first);
  increment<<<1, 32, 0, s.first>>>(s.device);
  between(s);
  increment<<<1, 32, 0, s.second>>>(s.device + offset);
}
void default_stream_work(Setting& s) {
  cudaMemsetAsync(s.device + 500, 0, 4);
}

SCENARIO(kernels_in_two_streams) {
  two_kernels([](Setting&) {});
}
SCENARIO(kernels_on_different_halves) {
  two_kernels([](Setting&) {}, 32);
}
SCENARIO(ordered_by_an_event) {
  two_kernels([](Setting& s) {
    cudaEventRecord(s.event, s.first);
    cudaStreamWaitEvent(s.second, s.event);
    cudaEventDestroy(s.event);
  });
}
SCENARIO(event_recorded_too_early) {
  two_kernels([](Setting& s) { cudaStreamWaitEvent(s.second, s.event); });
}
SCENARIO(ordered_by_the_host) {
  two_kernels([](Setting& s) { cudaStreamSynchronize(s.first); });
}
SCENARIO(ordered_by_polling) {
  two_kernels([](Setting& s) {
    while (cudaStreamQuery(s.first) == cudaErrorNotReady) continue;
  });
}
SCENARIO(ordered_by_the_default_stream) {
  two_kernels(default_stream_work);
}
SCENARIO(non_blocking_streams_ignore_the_default_one) {
  two_kernels(default_stream_work, 0, cudaStreamNonBlocking);
}

SCENARIO(non_blocking_stream_made_after_the_first_kernel) {
  Buffer<int> values(32);
  increment<<<1, 32>>>(values);
  cudaStream_t late;
  cudaStreamCreateWithFlags(&late, cudaStreamNonBlocking);
  // expect non_blocking_stream_made_after_the_first_kernel: error stream-race
  cudaMemsetAsync(values + 31, 0, 1, late);
}

__global__ void fill_every(char* bytes, int stride, char value) {
  // expect interleaved_bytes_that_meet: error stream-race
  // expect two_streams_store_one_value: warning stream-race
  bytes[(blockIdx.x * blockDim.x + threadIdx.x) * stride] = value;
}
void interleave(int second_stride, int second_offset, char second_value) {
  Setting s;
  Buffer<char> bytes(20000);
  fill_every<<<40, 64, 0, s.first>>>(bytes, 2, 1);
  fill_every<<<40, 64, 0, s.second>>>(bytes + second_offset, second_stride, second_value);
}
SCENARIO(interleaved_bytes) {
  interleave(4, 1, 2);
}
SCENARIO(interleaved_bytes_that_meet) {
  interleave(3, 1, 2);
}
SCENARIO(two_streams_store_one_value) {
  interleave(2, 0, 1);
}
SCENARIO(columns_beside_a_kernel) {
  Setting s;
  Buffer<char> bytes(8 * 1024);
  cudaMemset2DAsync(bytes + 1, 8, 0, 7, 1024, s.first);
  fill_every<<<16, 64, 0, s.second>>>(bytes, 8, 1);
}

__global__ void count_up(int* total) {
  atomicAdd(total, 1);
}
SCENARIO(two_streams_share_a_counter) {
  Setting s;
  count_up<<<2, 32, 0, s.first>>>(s.device);
  count_up<<<2, 32, 0, s.second>>>(s.device);
}

SCENARIO(upload_over_a_download) {
  Setting s;
  cudaMemcpyAsync(s.pinned, s.device, 8, cudaMemcpyDeviceToHost, s.first);
  // expect upload_over_a_download: error stream-race
  cudaMemcpyAsync(s.device, s.pinned + 2, 8, cudaMemcpyHostToDevice, s.second);
}
SCENARIO(two_streams_read_the_same) {
  Setting s;
  cudaMemcpyAsync(s.pinned, s.device, 6, cudaMemcpyDeviceToHost, s.first);
  cudaMemcpyAsync(reinterpret_cast<char*>(s.pinned) + 6, s.device, 6, cudaMemcpyDeviceToHost, s.second);
}

void use_during_copy(cudaMemcpyKind kind, int index, bool writes) {
  Setting s;
  const bool uploads = kind == cudaMemcpyHostToDevice;
  // expect host_reads_a_download: error unsynchronized
  // expect host_overwrites_an_upload: error unsynchronized
  cudaMemcpyAsync(uploads ? s.device : s.pinned, uploads ? s.pinned : s.device, bytes / 2, kind, s.first);
  volatile int* pinned = s.pinned;
  for (int i = count - 1; i >= index; i -= 10) {
    if (writes) pinned[i] = 0;
    verify(pinned[i] >= 0);
  }
}
SCENARIO(host_reads_a_download) {
  use_during_copy(cudaMemcpyDeviceToHost, 490, false);
}
SCENARIO(host_overwrites_an_upload) {
  use_during_copy(cudaMemcpyHostToDevice, 490, true);
}
SCENARIO(host_reads_an_upload) {
  use_during_copy(cudaMemcpyHostToDevice, 0, false);
}
SCENARIO(host_writes_other_bytes_of_the_page) {
  use_during_copy(cudaMemcpyDeviceToHost, 500, true);
}

void read_managed(bool waits) {
  Setting s;
  // expect managed_read_without_wait: error unsynchronized
  increment<<<1, 32>>>(s.managed);
  if (waits) cudaDeviceSynchronize();
  verify(s.managed[3] == 4);
}
SCENARIO(managed_read_after_wait) {
  read_managed(true);
}
SCENARIO(managed_read_without_wait) {
  read_managed(false);
}

SCENARIO(host_function_reads_its_streams_download) {
  Setting s;
  cudaMemcpyAsync(s.pinned, s.device, bytes, cudaMemcpyDeviceToHost, s.first);
  cudaLaunchHostFunc(
      s.first, [](void* values) { verify(static_cast<int*>(values)[7] == 0); }, s.pinned);
}

__global__ void answer_when_asked(volatile int* mailbox) {
  while (mailbox[0] != -1) continue;
  mailbox[2] = 42;
  __threadfence_system();
  mailbox[1] = -1;
}
SCENARIO(host_and_kernel_poll_mapped_flags) {
  Setting s;
  volatile int* mailbox = s.pinned;
  answer_when_asked<<<1, 1>>>(mailbox);
  mailbox[0] = -1;
  while (mailbox[1] != -1) continue;
  verify(mailbox[2] == 42);
}

__global__ void add_with_the_host(int* total) {
  atomicAdd_system(total, 1);
}
SCENARIO(host_and_kernel_share_system_atomics) {
  Setting s;
  add_with_the_host<<<1, 32>>>(s.managed);
  __sync_fetch_and_add(s.managed, 1);
  cudaDeviceSynchronize();
  verify(s.managed[0] == 33);
}

SCENARIO(stream_destroyed_with_work_pending) {
  Setting s;
  increment<<<1, 32, 0, s.first>>>(s.device);
  cudaStreamDestroy(s.first);
  verify(s.device.at(0) == 1);
}
SCENARIO(asynchronous_copy_from_pageable_memory) {
  Setting s;
  int value = 5;
  // expect asynchronous_copy_from_pageable_memory: warning api-error
  cudaMemcpyAsync(s.device, &value, sizeof value, cudaMemcpyHostToDevice, s.first);
  value = 6;
  verify(s.device.at(0) == 5);
}
