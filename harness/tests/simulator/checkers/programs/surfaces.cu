// Surfaces, copies to 3D arrays, and video instructions.
#include "scenario.cuh"

// 8 by 8 by 2 floats, none of them written.
struct Volume {
  cudaArray_t array = nullptr;
  cudaSurfaceObject_t surface = 0;

  Volume() {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMalloc3DArray(&array, &format, make_cudaExtent(8, 8, 2), cudaArraySurfaceLoadStore);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaCreateSurfaceObject(&surface, &resource);
  }
  ~Volume() {
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(array);
  }
  operator cudaSurfaceObject_t() const { return surface; }
};

__global__ void paint(cudaSurfaceObject_t surface, int step, int rows) {
  // expect x_in_elements: error misaligned
  // expect row_past_the_edge: error out-of-bounds
  // expect surface_destroyed: error use-after-free
  // expect same_slice_in_two_streams: error stream-race
  if (threadIdx.y < rows) surf3Dwrite(1.0F * rows, surface, step * threadIdx.x, threadIdx.y, 1);
}

SCENARIO(guarded_rows) {
  paint<<<1, dim3(8, 9)>>>(Volume(), 4, 8);
}
SCENARIO(row_past_the_edge) {
  paint<<<1, dim3(8, 9)>>>(Volume(), 4, 9);
}
SCENARIO(x_in_elements) {
  paint<<<1, dim3(8, 8)>>>(Volume(), 1, 8);
}
SCENARIO(surface_destroyed) {
  const cudaSurfaceObject_t surface = Volume();
  paint<<<1, 1>>>(surface, 4, 8);
}
SCENARIO(same_slice_in_two_streams) {
  const Volume volume;
  cudaStream_t streams[2];
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreate(&streams[i]);
    paint<<<1, 8, 0, streams[i]>>>(volume, 4, 7 + i);
  }
}

__global__ void look(cudaSurfaceObject_t surface, int z, float* out) {
  // expect slice_never_written: error uninitialized-read
  *out = surf3Dread<float>(surface, 0, 0, z, cudaBoundaryModeZero);
}

float look_at_slice(int z) {
  const Volume volume;
  Buffer<float> out(1);
  paint<<<1, 1>>>(volume, 4, 8);
  look<<<1, 1>>>(volume, z, out);
  return out.at(0);
}

SCENARIO(slice_written) {
  verify(look_at_slice(1) == 8);
}
SCENARIO(slice_outside_reads_as_zero) {
  verify(look_at_slice(2) == 0);
}
SCENARIO(slice_never_written) {
  look_at_slice(0);
}

SCENARIO(extent_in_bytes) {
  const Volume volume;
  float host[128] = {};
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(host, 32, 8, 8);
  copy.dstArray = volume.array;
  copy.extent = make_cudaExtent(32, 8, 2);
  copy.kind = cudaMemcpyHostToDevice;
  // expect extent_in_bytes: error out-of-bounds
  cudaMemcpy3D(&copy);
}

__global__ void add_differences(const unsigned* a, const unsigned* b, unsigned* sum) {
  // expect difference_from_fresh_memory: error uninitialized-read
  *sum = __vsadu4(*a, *b);
}

SCENARIO(difference_from_fresh_memory) {
  Buffer<unsigned> sum(1);
  add_differences<<<1, 1>>>(sum, Buffer<unsigned>(1, false), sum);
  sum.at(0);
}

__global__ void merge_high_half(unsigned* word) {
  // expect form_that_departs_from_the_manual: error unsupported
  asm("vadd.u32.u32.u32 %0.h1, %0, %0, %0;" : "+r"(*word));
}

SCENARIO(form_that_departs_from_the_manual) {
  merge_high_half<<<1, 1>>>(Buffer<unsigned>(1));
}
