// What each runtime call returns, on good and bad arguments. With an argument, what follows a kernel's fault.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "calls.cuh"

__device__ int symbol[4];
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void increment(int* value) {
  ++*value;
}
__global__ void fail(int* pointer, char how) {
  if (how == 't') __trap();
  assert(how != 'a');
  *pointer = 1;
}
__global__ void await_flag(volatile int* flag) {
  const long long start = clock64();
  while (*flag == 0 && clock64() - start < 1LL << 34) continue;
}

int host[256];
int number = 0;
size_t size = 0;
void* pointer = nullptr;
int* device = nullptr;
int* pinned = nullptr;
int* managed = nullptr;
const auto to_device = cudaMemcpyHostToDevice;
const auto to_host = cudaMemcpyDeviceToHost;

void devices_and_errors() {
  cudaDeviceProp properties;
  unsigned flags = 0;
  CALL(cudaGetDeviceCount(&number));
  CALL(cudaGetDeviceCount(nullptr));
  CALL(cudaGetDevice(&number));
  SHOW(number);
  CALL(cudaGetDevice(nullptr));
  CALL(cudaSetDevice(0));
  CALL(cudaSetDevice(99));
  CALL(cudaSetDevice(-1));
  CALL(cudaInitDevice(0, 0, 0));
  CALL(cudaInitDevice(99, 0, 0));
  CALL(cudaGetDeviceProperties(&properties, 0));
  CALL(cudaGetDeviceProperties(&properties, 99));
  CALL(cudaGetDeviceProperties(nullptr, 0));
  SHOW(properties.warpSize);
  SHOW(properties.maxThreadsPerBlock);
  SHOW(properties.maxGridSize[1]);
  SHOW(properties.sharedMemPerBlock);
  SHOW(properties.totalConstMem);
  CALL(cudaChooseDevice(&number, &properties));
  CALL(cudaChooseDevice(&number, nullptr));
  CALL(cudaDeviceGetAttribute(&number, cudaDevAttrMaxBlockDimZ, 0));
  SHOW(number);
  CALL(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  CALL(cudaDeviceGetAttribute(&number, cudaDeviceAttr(0), 0));
  CALL(cudaSetDeviceFlags(cudaDeviceMapHost));
  CALL(cudaSetDeviceFlags(3));
  CALL(cudaSetDeviceFlags(1 << 20));
  CALL(cudaGetDeviceFlags(&flags));
  SHOW(flags);
  CALL(cudaDeviceCanAccessPeer(&number, 0, 0));
  SHOW(number);
  CALL(cudaDeviceCanAccessPeer(&number, 0, 99));
  CALL(cudaDriverGetVersion(&number));
  CALL(cudaRuntimeGetVersion(&number));
  CALL(cudaRuntimeGetVersion(nullptr));
  CALL(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  SHOW(size);
  CALL(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  SHOW(size);
  CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  CALL(cudaDeviceSetLimit(cudaLimit(15), 1));
  cudaFuncCache cache;
  CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  CALL(cudaDeviceGetCacheConfig(&cache));
  SHOW(cache);
  cudaSetDevice(99);
  cudaDeviceSynchronize();
  SHOW(cudaPeekAtLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  std::printf("%s; %s\n", cudaGetErrorString(cudaErrorInvalidValue), cudaGetErrorString(cudaError_t(12345)));
}

void allocations() {
  CALL(cudaMalloc(&device, 1024));
  CALL(cudaMallocHost(&pinned, 1024));
  CALL(cudaMallocManaged(&managed, 1024));
  CALL(cudaMalloc(&pointer, 0));
  SHOW(pointer == nullptr);
  CALL(cudaMalloc(nullptr, 4));
  CALL(cudaMalloc(&pointer, 1ULL << 50));
  CALL(cudaMalloc(&pointer, -4));
  CALL(cudaMallocHost(&pointer, 0));
  CALL(cudaHostAlloc(&pointer, 4, 64));
  CALL(cudaHostAlloc(&pointer, 4, cudaHostAllocMapped));
  CALL(cudaFreeHost(pointer));
  CALL(cudaFreeHost(pointer));
  CALL(cudaMallocManaged(&pointer, 0));
  CALL(cudaMallocManaged(&pointer, 4, 7));
  CALL(cudaMallocPitch(&pointer, &size, 100, 3));
  SHOW(size);
  CALL(cudaFree(pointer));
  CALL(cudaFree(pointer));
  CALL(cudaMallocPitch(&pointer, nullptr, 100, 3));
  CALL(cudaMallocAsync(&pointer, 64, 0));
  CALL(cudaFreeAsync(pointer, 0));
  CALL(cudaFreeAsync(nullptr, 0));
  CALL(cudaFreeAsync(host, 0));
  CALL(cudaFree(nullptr));
  CALL(cudaFree(host));
  CALL(cudaFree(device + 1));
  CALL(cudaFree(pinned));
  CALL(cudaFreeHost(nullptr));
  CALL(cudaFreeHost(host));
  CALL(cudaFreeHost(device));
  CALL(cudaHostGetDevicePointer(&pointer, pinned, 0));
  SHOW(pointer == pinned);
  CALL(cudaHostGetDevicePointer(&pointer, host, 0));
  CALL(cudaHostGetDevicePointer(&pointer, pinned, 1));
  cudaPointerAttributes attributes;
  for (const void* asked : {device + 1, pinned, managed, +host}) {
    CALL(cudaPointerGetAttributes(&attributes, asked));
    SHOW(attributes.type);
    SHOW(attributes.device);
  }
  int* own = static_cast<int*>(std::aligned_alloc(4096, 4096));
  *own = 41;
  CALL(cudaHostUnregister(own));
  CALL(cudaHostRegister(own, 4096, cudaHostRegisterMapped));
  CALL(cudaHostRegister(own, 4096, 0));
  CALL(cudaHostRegister(nullptr, 4, 0));
  CALL(cudaHostGetDevicePointer(&pointer, own, 0));
  LAUNCH(increment<<<1, 1>>>(static_cast<int*>(pointer)));
  CALL(cudaDeviceSynchronize());
  SHOW(*own);
  CALL(cudaHostUnregister(own));
  size_t total = 0;
  CALL(cudaMemGetInfo(&size, &total));
  SHOW(size < total);
  cudaMemPool_t pool;
  CALL(cudaDeviceGetDefaultMemPool(&pool, 0));
  CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &total));
  CALL(cudaMemPoolTrimTo(pool, 0));
#if CUDART_VERSION >= 13000
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0};
#define PREFETCH(pointer) cudaMemPrefetchAsync(pointer, 1024, gpu, 0)
#else
  const int gpu = 0;
#define PREFETCH(pointer) cudaMemPrefetchAsync(pointer, 1024, gpu)
#endif
  CALL(PREFETCH(managed));
  CALL(PREFETCH(device));
  CALL(cudaMemAdvise(managed, 1024, cudaMemAdviseSetReadMostly, gpu));
  CALL(cudaMemAdvise(device, 4, cudaMemAdviseSetReadMostly, gpu));
  CALL(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
  CALL(cudaStreamAttachMemAsync(0, device, 0, cudaMemAttachGlobal));
}

void copies() {
  int* const places[] = {host, device, pinned, managed};
  const char* const names[] = {"pageable", "device", "pinned", "managed"};
  cudaMemset(device, 0, 1024);
  for (int to = 0; to < 4; ++to) {
    for (int from = 0; from < 4; ++from) {
      std::printf("cudaMemcpy to %s from %s:", names[to], names[from]);
      for (int kind = 0; kind < 6; ++kind)
        std::printf(" %d", cudaMemcpy(places[to], places[from] + 8, 16, cudaMemcpyKind(kind)));
      std::printf("\n");
    }
  }
  cudaGetLastError();
  CALL(cudaMemcpy(device, host, 0, to_device));
  CALL(cudaMemcpy(nullptr, nullptr, 0, to_device));
  CALL(cudaMemcpy(nullptr, host, 4, to_device));
  CALL(cudaMemcpy(device, nullptr, 4, to_device));
  CALL(cudaMemcpy(device + 1, host, 1024, to_device));
  CALL(cudaMemcpy(host, device + 255, 8, to_host));
  CALL(cudaMemcpyAsync(pinned + 255, device, 8, to_host));
  CALL(cudaMemcpyAsync(device, pinned, 1024, to_device));
  CALL(cudaMemcpyAsync(host, device, 1024, to_host));
  CALL(cudaMemset(device, 0x101, 1024));
  CALL(cudaMemset(device, 0, 1025));
  CALL(cudaMemset(host, 0, 4));
  CALL(cudaMemset(nullptr, 0, 4));
  CALL(cudaMemset(nullptr, 0, 0));
  CALL(cudaMemset(pinned, 2, 4));
  SHOW(*pinned);
  CALL(cudaMemsetAsync(managed, 0, 4));
  CALL(cudaMemset2D(device, 32, 3, 8, 4));
  CALL(cudaMemset2DAsync(device, 8, 3, 32, 4));
  CALL(cudaMemcpy2D(host, 16, device, 32, 12, 4, to_host));
  SHOW(host[5]);
  SHOW(host[6]);
  CALL(cudaMemcpy2D(host, 8, device, 32, 12, 4, to_host));
  CALL(cudaMemcpy2D(host, 16, device, 512, 12, 4, to_host));
  CALL(cudaMemcpy2DAsync(pinned, 16, device, 32, 12, 0, to_host));
  CALL(cudaMemcpyToSymbol(symbol, host + 5, 8, 8));
  CALL(cudaMemcpyFromSymbol(&number, symbol, 4, 12));
  SHOW(number);
  CALL(cudaMemcpyToSymbol(symbol, host, 20));
  CALL(cudaMemcpyToSymbol(host, host, 4));
  CALL(cudaMemcpyToSymbol(symbol, host, 4, 0, to_host));
  CALL(cudaMemcpyFromSymbol(host, symbol, 4, 16));
  CALL(cudaMemcpyToSymbolAsync(symbol, pinned, 4, 0, to_device));
  CALL(cudaMemcpyFromSymbolAsync(pinned, symbol, 4, 0, to_device));
  CALL(cudaGetSymbolAddress(&pointer, symbol));
  CALL(cudaGetSymbolAddress(&pointer, host));
  CALL(cudaGetSymbolSize(&size, symbol));
  SHOW(size);
}

void arrays_and_textures() {
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  CALL(cudaMallocArray(&array, &format, 8, 4));
  format = cudaCreateChannelDesc<int>();
  CALL(cudaMallocArray(&array, &format, 0, 4));
  CALL(cudaMallocArray(&array, &format, 8, 4));
  CALL(cudaGetChannelDesc(&format, array));
  SHOW(format.x);
  CALL(cudaMemcpyToArray(array, 0, 0, host, 128, to_device));
  CALL(cudaMemcpyToArray(array, 0, 0, host, 132, to_device));
  CALL(cudaMemcpyFromArray(&number, array, 20, 0, 4, to_host));
  SHOW(number);
  CALL(cudaMemcpy2DToArray(array, 4, 1, host, 32, 28, 3, to_device));
  CALL(cudaMemcpy2DToArray(array, 8, 1, host, 32, 28, 3, to_device));
  CALL(cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, to_host));
  CALL(cudaMemcpy2DFromArray(host, 32, array, 0, 0, 32, 4, to_host));
  SHOW(host[14]);
  CALL(cudaMemcpy2DFromArray(host, 32, array, 0, 1, 32, 4, to_host));
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
  cudaTextureObject_t texture;
  resource.res.array.array = array;
  CALL(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  CALL(cudaDestroyTextureObject(texture));
  CALL(cudaCreateTextureObject(&texture, nullptr, &sampling, nullptr));
  sampling.filterMode = cudaFilterModeLinear;
  CALL(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  sampling.readMode = cudaReadModeNormalizedFloat;
  CALL(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  CALL(cudaFreeArray(array));
  CALL(cudaFreeArray(nullptr));
}

void streams_and_events() {
  cudaStream_t stream;
  cudaEvent_t start, stop, untimed;
  unsigned flags = 0;
  float milliseconds = 0;
  cudaStreamCaptureStatus capture;
  CALL(cudaStreamCreate(nullptr));
  CALL(cudaStreamCreateWithFlags(&stream, 8));
  CALL(cudaStreamCreate(&stream));
  CALL(cudaStreamDestroy(stream));
  CALL(cudaStreamDestroy(0));
  CALL(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, 7));
  CALL(cudaStreamGetPriority(stream, &number));
  SHOW(number);
  CALL(cudaStreamGetFlags(stream, &flags));
  SHOW(flags);
  CALL(cudaDeviceGetStreamPriorityRange(&number, nullptr));
  SHOW(number);
  CALL(cudaStreamIsCapturing(stream, &capture));
  SHOW(capture);
  CALL(cudaStreamSynchronize(cudaStreamPerThread));
  CALL(cudaStreamSynchronize(cudaStreamLegacy));
  CALL(cudaStreamQuery(stream));
  CALL(cudaEventCreate(&start));
  CALL(cudaEventCreate(&stop));
  CALL(cudaEventCreate(nullptr));
  CALL(cudaEventCreateWithFlags(&untimed, 64));
  CALL(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  CALL(cudaEventQuery(start));
  CALL(cudaEventSynchronize(start));
  CALL(cudaStreamWaitEvent(stream, start));
  CALL(cudaStreamWaitEvent(stream, start, 8));
  CALL(cudaEventElapsedTime(&milliseconds, start, stop));
  CALL(cudaEventRecord(nullptr));
  CALL(cudaEventSynchronize(nullptr));
  CALL(cudaEventDestroy(nullptr));
  cudaDeviceSynchronize();
  *pinned = 0;
  CALL(cudaEventRecord(start, stream));
  LAUNCH(await_flag<<<1, 1, 0, stream>>>(pinned));
  CALL(cudaEventRecordWithFlags(stop, stream, 0));
  CALL(cudaEventRecord(untimed, stream));
  CALL(cudaStreamQuery(stream));
  CALL(cudaEventQuery(stop));
  CALL(cudaEventElapsedTime(&milliseconds, start, stop));
  *static_cast<volatile int*>(pinned) = 1;
  CALL(cudaEventSynchronize(untimed));
  CALL(cudaEventElapsedTime(&milliseconds, start, stop));
  SHOW(milliseconds > 0);
  CALL(cudaEventElapsedTime(&milliseconds, start, untimed));
  CALL(cudaEventElapsedTime(nullptr, start, stop));
  CALL(cudaEventDestroy(untimed));
  const cudaStreamCallback_t callback = [](cudaStream_t, cudaError_t status, void* data) {
    *static_cast<int*>(data) = 10 + status;
  };
  const cudaHostFn_t function = [](void* data) { *static_cast<int*>(data) *= 3; };
  CALL(cudaStreamAddCallback(stream, callback, &number, 1));
  CALL(cudaStreamAddCallback(stream, callback, &number, 0));
  CALL(cudaLaunchHostFunc(stream, function, &number));
  CALL(cudaStreamSynchronize(stream));
  SHOW(number);
}

void launches() {
  cudaFuncAttributes attributes;
  LAUNCH(nothing<<<0, 1>>>());
  LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(nothing<<<1, dim3(33, 32)>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(nothing<<<-1, 1>>>());
  LAUNCH(nothing<<<1, 1, 49152>>>());
  LAUNCH(nothing<<<1, 1, 49153>>>());
  LAUNCH(bounded<<<1, 65>>>());
  CALL(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  LAUNCH(nothing<<<1, 1, 60000>>>());
  CALL(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  CALL(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  CALL(cudaFuncGetAttributes(&attributes, bounded));
  SHOW(attributes.maxThreadsPerBlock);
  CALL(cudaFuncGetAttributes(&attributes, copies));
  CALL(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferShared));
  CALL(cudaLaunchKernel(nothing, 1, 1, nullptr));
  CALL(cudaLaunchKernel(copies, 1, 1, nullptr));
  CALL(cudaLaunchCooperativeKernel(nothing, 2, 32, nullptr));
  CALL(cudaLaunchCooperativeKernel(nothing, 100000, 1024, nullptr));
  const cudaLaunchConfig_t configuration{dim3(1), dim3(1)};
  CALL(cudaLaunchKernelEx(&configuration, increment, device));
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 256, 0));
  SHOW(number);
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 0, 0));
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 2048, 0));
  SHOW(number);
  int blocks = 0;
  CALL(cudaOccupancyMaxPotentialBlockSize(&blocks, &number, bounded));
  SHOW(number);
  CALL(cudaDeviceReset());
  CALL(cudaMemset(device, 0, 4));
  CALL(cudaMalloc(&device, 4));
  CALL(cudaFree(device));
}

void after_fault(char how) {
  cudaMalloc(&device, 64);
  fail<<<1, 1>>>(how == 'm' ? reinterpret_cast<int*>(reinterpret_cast<char*>(device) + 1) : nullptr, how);
  CALL(cudaDeviceSynchronize());
  CALL(cudaMalloc(&pointer, 4));
  CALL(cudaMemcpy(host, device, 4, to_host));
  CALL(cudaGetDeviceCount(&number));
  SHOW(cudaGetLastError());
  LAUNCH(nothing<<<1, 1>>>());
  CALL(cudaFree(device));
}

int main(int count, char** arguments) {
  if (count > 1) {
    after_fault(arguments[1][0]);
    return 0;
  }
  devices_and_errors();
  allocations();
  copies();
  arrays_and_textures();
  streams_and_events();
  launches();
}
