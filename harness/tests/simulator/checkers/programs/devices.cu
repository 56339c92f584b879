// Two devices: what belongs to which, and what orders their work.
#include "scenario.cuh"

constexpr size_t bytes = 32 * sizeof(int);

__device__ int step = 1;

__global__ void advance(int* values) {
  // expect kernel_on_the_wrong_device: error out-of-bounds
  // expect access_in_the_other_direction: error out-of-bounds
  // expect access_after_it_is_disabled: error out-of-bounds
  // expect peers_without_an_event: error stream-race
  // expect kernel_before_its_copy_arrives: error stream-race
  // expect host_waits_for_one_device_only: error unsynchronized
  values[threadIdx.x] += step;
}

// Device 1 is current afterwards.
struct Pair {
  int* values[2];
  cudaStream_t streams[2];
  cudaEvent_t events[2];

  Pair() {
    for (int device = 0; device < 2; ++device) {
      cudaSetDevice(device);
      cudaMalloc(&values[device], bytes);
      cudaMemset(values[device], 0, bytes);
      cudaStreamCreate(&streams[device]);
      cudaEventCreate(&events[device]);
      cudaDeviceSynchronize();
    }
  }
  ~Pair() {
    for (int* own : values) cudaFree(own);
  }
  int last(int device) const {
    int value = -1;
    cudaMemcpy(&value, values[device] + 31, sizeof value, cudaMemcpyDeviceToHost);
    return value;
  }
};

SCENARIO(each_device_has_its_memory_and_variables) {
  Pair p;
  int count = 0;
  cudaGetDeviceCount(&count);
  const int ten = 10;
  cudaMemcpyToSymbol(step, &ten, sizeof ten);
  for (int device = 0; device < count; ++device) {
    cudaSetDevice(device);
    advance<<<1, 32>>>(p.values[device]);
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, p.values[device]);
    verify(attributes.device == device);
  }
  verify(count == 2 && p.last(0) == 1 && p.last(1) == 10);
}
SCENARIO(a_third_device) {
  // expect a_third_device: error api-error
  verify(cudaSetDevice(2) == cudaErrorInvalidDevice);
}

SCENARIO(kernel_on_the_wrong_device) {
  Pair p;
  advance<<<1, 32>>>(p.values[0]);
  verify(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
SCENARIO(access_to_a_peer) {
  Pair p;
  int possible = 0;
  cudaDeviceCanAccessPeer(&possible, 1, 0);
  cudaDeviceEnablePeerAccess(0, 0);
  verify(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
  advance<<<1, 32>>>(p.values[0]);
  verify(possible == 1 && p.last(0) == 1);
}
SCENARIO(access_in_the_other_direction) {
  Pair p;
  cudaDeviceEnablePeerAccess(0, 0);
  cudaSetDevice(0);
  advance<<<1, 32>>>(p.values[1]);
}
SCENARIO(access_after_it_is_disabled) {
  Pair p;
  cudaDeviceEnablePeerAccess(0, 0);
  cudaDeviceDisablePeerAccess(0);
  advance<<<1, 32>>>(p.values[0]);
}

void share(bool waits) {
  Pair p;
  cudaDeviceEnablePeerAccess(0, 0);
  advance<<<1, 32>>>(p.values[0]);
  cudaEventRecord(p.events[1]);
  cudaSetDevice(0);
  if (waits) cudaStreamWaitEvent(0, p.events[1]);
  advance<<<1, 32>>>(p.values[0]);
}
SCENARIO(peers_with_an_event) {
  share(true);
}
SCENARIO(peers_without_an_event) {
  share(false);
}

void pass_over(bool in_stream) {
  Pair p;
  cudaSetDevice(0);
  advance<<<1, 32>>>(p.values[0]);
  if (in_stream) cudaMemcpyPeerAsync(p.values[1], 1, p.values[0], 0, bytes, p.streams[0]);
  if (!in_stream) cudaMemcpyPeer(p.values[1], 1, p.values[0], 0, bytes);
  cudaSetDevice(1);
  advance<<<1, 32>>>(p.values[1]);
  verify(p.last(1) == 2);
}
SCENARIO(peer_copy_orders_both_devices) {
  pass_over(false);
}
SCENARIO(kernel_before_its_copy_arrives) {
  pass_over(true);
}
SCENARIO(peer_copy_with_the_numbers_swapped) {
  Pair p;
  // expect peer_copy_with_the_numbers_swapped: warning api-error
  cudaMemcpyPeer(p.values[1], 0, p.values[0], 1, bytes);
}

SCENARIO(stream_of_the_other_device) {
  Pair p;
  // expect stream_of_the_other_device: error invalid-launch
  advance<<<1, 32, 0, p.streams[0]>>>(p.values[1]);
}
SCENARIO(event_of_the_other_device) {
  Pair p;
  // expect event_of_the_other_device: error api-error
  cudaEventRecord(p.events[0], p.streams[1]);
}

void wait_on(int device) {
  int* managed;
  cudaMallocManaged(&managed, bytes);
  for (int i = 0; i < 32; ++i) managed[i] = 0;
  cudaSetDevice(1);
  advance<<<1, 32>>>(managed);
  cudaSetDevice(device);
  cudaDeviceSynchronize();
  verify(managed[0] == 1);
  cudaFree(managed);
}
SCENARIO(host_waits_for_the_right_device) {
  wait_on(1);
}
SCENARIO(host_waits_for_one_device_only) {
  wait_on(0);
}

SCENARIO(reset_spares_the_other_device) {
  Buffer<int> kept(32);
  cudaSetDevice(1);
  cudaDeviceReset();
  cudaSetDevice(0);
  advance<<<1, 32>>>(kept);
  verify(kept.at(0) == 1);
}
