// The simulated device's properties and attributes, and the occupancy that follows from them.
#include <cuda_occupancy.h>
#include <cuda_runtime_api.h>

#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {
namespace {

constexpr int clock_kilohertz = static_cast<int>(model::cycles * 1000);
constexpr int memory_bus_bits = 256;
constexpr int memory_kilohertz = static_cast<int>(model::memory_bytes * 1000 * 8 / memory_bus_bits / 2);
constexpr int linear_texture_width = 1 << 28;

void set_limits(cudaDeviceProp& device, const Runtime& runtime) {
  const model::Multiprocessor multiprocessor = model::multiprocessor_of(runtime.device.job.architecture);
  device.totalGlobalMem = runtime.device.memory.capacity();
  device.totalConstMem = model::constant_bytes;
  device.sharedMemPerBlock = model::shared_bytes_per_block;
  device.sharedMemPerBlockOptin = most_shared_bytes(runtime);
  device.sharedMemPerMultiprocessor = multiprocessor.shared_bytes;
  device.reservedSharedMemPerBlock = multiprocessor.reserved_shared_bytes;
  device.regsPerBlock = device.regsPerMultiprocessor = model::registers_per_multiprocessor;
  device.warpSize = warp_size;
  device.multiProcessorCount = model::multiprocessors;
  device.maxThreadsPerMultiProcessor = static_cast<int>(multiprocessor.threads);
  device.maxBlocksPerMultiProcessor = static_cast<int>(multiprocessor.blocks);
  device.maxThreadsPerBlock = device.maxThreadsDim[0] = device.maxThreadsDim[1] = model::threads_per_block;
  device.maxThreadsDim[2] = model::block_depth;
  device.maxGridSize[0] = model::grid_width;
  device.maxGridSize[1] = device.maxGridSize[2] = model::grid_height;
  device.memPitch = model::grid_width;
  device.textureAlignment = device.surfaceAlignment = model::pitch_alignment;
  device.texturePitchAlignment = 32;
  device.maxTexture1D = device.maxTexture2D[0] = device.maxTexture2DLinear[0] = 1 << 17;
  device.maxTexture2D[1] = 1 << 16;
  std::ranges::fill(device.maxTexture3D, 1 << 14);
  std::ranges::fill(device.maxSurface3D, 1 << 14);
  std::ranges::copy(device.maxTexture2D, device.maxSurface2D);
  device.maxTexture1DLayered[0] = device.maxTexture2DLayered[0] = device.maxTexture2DLayered[1] = 1 << 15;
  device.maxTexture1DLayered[1] = device.maxTexture2DLayered[2] = 2048;
  device.maxTexture2DLinear[1] = 65000;
  device.maxTexture2DLinear[2] = 2097120;
  device.memoryBusWidth = memory_bus_bits;
  device.l2CacheSize = 4 << 20;
  if (runtime.device.job.architecture < 80) return;
  device.persistingL2CacheMaxSize = device.l2CacheSize / 4 * 3;
  device.accessPolicyMaxWindowSize = 128 << 20;
}

cudaDeviceProp properties_of(const Runtime& runtime) {
  cudaDeviceProp device{};
  std::string_view("warpgrade simulated GPU").copy(device.name, sizeof device.name - 1);
  device.major = static_cast<int>(runtime.device.job.architecture / 10);
  device.minor = static_cast<int>(runtime.device.job.architecture % 10);
  set_limits(device, runtime);
  device.asyncEngineCount = 2;
  for (int* feature :
       {&device.canMapHostMemory, &device.concurrentKernels, &device.unifiedAddressing,
        &device.streamPrioritiesSupported, &device.globalL1CacheSupported, &device.localL1CacheSupported,
        &device.managedMemory, &device.concurrentManagedAccess, &device.computePreemptionSupported,
        &device.canUseHostPointerForRegisteredMem, &device.cooperativeLaunch, &device.hostRegisterSupported,
        &device.memoryPoolsSupported}) {
    *feature = 1;
  }
#if CUDART_VERSION < 13000
  device.clockRate = clock_kilohertz;
  device.memoryClockRate = memory_kilohertz;
  device.deviceOverlap = 1;
  device.maxTexture1DLinear = linear_texture_width;
  device.singleToDoublePrecisionPerfRatio = 32;
#endif
  return device;
}

// Attributes that are not listed are features that the device lacks.
std::map<int, std::size_t> attributes_of(const cudaDeviceProp& device) {
  return {
      {cudaDevAttrMaxThreadsPerBlock, device.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, device.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, device.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, device.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, device.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, device.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, device.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, device.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, device.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, device.sharedMemPerMultiprocessor},
      {cudaDevAttrReservedSharedMemoryPerBlock, device.reservedSharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, device.totalConstMem},
      {cudaDevAttrWarpSize, device.warpSize},
      {cudaDevAttrMaxPitch, device.memPitch},
      {cudaDevAttrMaxRegistersPerBlock, device.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, device.regsPerMultiprocessor},
      {cudaDevAttrMultiProcessorCount, device.multiProcessorCount},
      {cudaDevAttrMaxThreadsPerMultiProcessor, device.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, device.maxBlocksPerMultiProcessor},
      {cudaDevAttrComputeCapabilityMajor, device.major},
      {cudaDevAttrComputeCapabilityMinor, device.minor},
      {cudaDevAttrClockRate, clock_kilohertz},
      {cudaDevAttrMemoryClockRate, memory_kilohertz},
      {cudaDevAttrGlobalMemoryBusWidth, device.memoryBusWidth},
      {cudaDevAttrL2CacheSize, device.l2CacheSize},
      {cudaDevAttrMaxPersistingL2CacheSize, device.persistingL2CacheMaxSize},
      {cudaDevAttrMaxAccessPolicyWindowSize, device.accessPolicyMaxWindowSize},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 32},
      {cudaDevAttrTextureAlignment, device.textureAlignment},
      {cudaDevAttrTexturePitchAlignment, device.texturePitchAlignment},
      {cudaDevAttrSurfaceAlignment, device.surfaceAlignment},
      {cudaDevAttrMaxTexture1DWidth, device.maxTexture1D},
      {cudaDevAttrMaxTexture1DLinearWidth, linear_texture_width},
      {cudaDevAttrMaxTexture2DWidth, device.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, device.maxTexture2D[1]},
      {cudaDevAttrMaxTexture2DLinearWidth, device.maxTexture2DLinear[0]},
      {cudaDevAttrMaxTexture2DLinearHeight, device.maxTexture2DLinear[1]},
      {cudaDevAttrMaxTexture2DLinearPitch, device.maxTexture2DLinear[2]},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrAsyncEngineCount, device.asyncEngineCount},
      {cudaDevAttrCanMapHostMemory, device.canMapHostMemory},
      {cudaDevAttrConcurrentKernels, device.concurrentKernels},
      {cudaDevAttrUnifiedAddressing, device.unifiedAddressing},
      {cudaDevAttrStreamPrioritiesSupported, device.streamPrioritiesSupported},
      {cudaDevAttrGlobalL1CacheSupported, device.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, device.localL1CacheSupported},
      {cudaDevAttrManagedMemory, device.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, device.concurrentManagedAccess},
      {cudaDevAttrComputePreemptionSupported, device.computePreemptionSupported},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, device.canUseHostPointerForRegisteredMem},
      {cudaDevAttrCooperativeLaunch, device.cooperativeLaunch},
      {cudaDevAttrHostRegisterSupported, device.hostRegisterSupported},
      {cudaDevAttrMemoryPoolsSupported, device.memoryPoolsSupported},
  };
}

void get_properties(Runtime& runtime, HostPointer<cudaDeviceProp> properties, int device) {
  Host::not_null(properties.address);
  require_device(runtime, device);
  cudaDeviceProp own = properties_of(runtime);
  own.pciBusID = device;
  runtime.host.put(properties, own);
}

void get_attribute(Runtime& runtime, HostPointer<int> value, int attribute, int device) {
  require_device(runtime, device);
  runtime.host.put(value, device_attribute(runtime, attribute));
}

void get_occupancy(Runtime& runtime, HostPointer<int> blocks, Word stub, int threads,
                   std::size_t dynamic_shared_bytes) {
  const Kernel& kernel = kernel_at(runtime, stub);
  require(threads > 0, "the block size is not positive");
  runtime.host.put(blocks, static_cast<int>(resident_blocks(runtime, kernel, threads, dynamic_shared_bytes)));
}

}  // namespace

int device_attribute(const Runtime& runtime, int attribute) {
  require(attribute > 0 && attribute < cudaDevAttrMax, "there is no such attribute");
  return static_cast<int>(attributes_of(properties_of(runtime))[attribute]);
}

std::size_t most_shared_bytes(const Runtime& runtime) {
  const model::Multiprocessor multiprocessor = model::multiprocessor_of(runtime.device.job.architecture);
  return multiprocessor.shared_bytes - multiprocessor.reserved_shared_bytes;
}

unsigned resident_blocks(const Runtime& runtime, const Kernel& kernel, unsigned threads,
                         std::size_t dynamic_shared_bytes) {
  const cudaOccDeviceProp device(properties_of(runtime));
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = static_cast<int>(most_threads(kernel));
  function.numRegs = static_cast<int>(kernel.resources.registers);
  function.sharedSizeBytes = kernel.resources.shared_bytes;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = kernel.most_dynamic_shared_bytes;
  function.numBlockBarriers = 1;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  const auto status = cudaOccMaxActiveBlocksPerMultiprocessor(
      &result, &device, &function, &state, static_cast<int>(threads), dynamic_shared_bytes);
  return status == CUDA_OCC_SUCCESS ? result.activeBlocksPerMultiprocessor : 0;
}

std::span<const RuntimeCall> property_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaGetDeviceProperties", serve<get_properties>, true},
      {"cudaDeviceGetAttribute", serve<get_attribute>, true},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", serve<get_occupancy>},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", serve<get_occupancy>},
  });
  return table;
}

}  // namespace warpgrade::sim
