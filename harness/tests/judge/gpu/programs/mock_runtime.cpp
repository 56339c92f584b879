// Stands in for NVIDIA's runtime, so that the GPU back end's own logic can be tested without a card.
// Device memory is host memory, and what is put in a stream runs when the device is waited for.
// A card's name in CUDA_VISIBLE_DEVICES is a number; one that ends in 9 is broken.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string_view>
#include <utility>

namespace {

cudaHostFn_t queued_function = nullptr;
void* queued_argument = nullptr;
std::set<const void*> allocated;

std::string_view visible_cards() {
  const char* listed = std::getenv("CUDA_VISIBLE_DEVICES");
  return listed != nullptr ? listed : "0";
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(std::ranges::count(visible_cards(), ',')) + 1;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* device, int /*index*/) {
  const int number = std::atoi(visible_cards().data());
  std::snprintf(device->name, sizeof device->name, "Mock");
  device->major = 9;
  device->pciDomainID = 0xFFFFFF;
  device->pciBusID = number;
  return number % 10 == 9 ? cudaErrorDevicesUnavailable : cudaSuccess;
}

// An H100's.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*index*/) {
  if (attribute == cudaDevAttrMultiProcessorCount) *value = 132;
  if (attribute == cudaDevAttrClockRate) *value = 1'980'000;
  if (attribute == cudaDevAttrMemoryClockRate) *value = 2'619'000;
  if (attribute == cudaDevAttrGlobalMemoryBusWidth) *value = 5120;
  if (attribute == cudaDevAttrL2CacheSize) *value = 50 << 20;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  *memory = std::malloc(bytes);
  allocated.insert(*memory);
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  allocated.erase(memory);
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory) {
  attributes->type = allocated.contains(memory) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
  return cudaSuccess;
}

// As on a system that does not allow it.
cudaError_t cudaHostRegister(void* /*memory*/, std::size_t /*bytes*/, unsigned /*flags*/) {
  return cudaErrorNotSupported;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int value, std::size_t bytes) {
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemset2D(void* memory, std::size_t /*pitch*/, int value, std::size_t width,
                         std::size_t /*height*/) {
  return cudaMemset(memory, value, width);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t /*stream*/, cudaHostFn_t function, void* argument) {
  queued_function = function;
  queued_argument = argument;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  if (queued_function != nullptr) std::exchange(queued_function, nullptr)(queued_argument);
  return cudaSuccess;
}

cudaError_t cudaGetLastError() {
  return cudaSuccess;
}

const char* cudaGetErrorName(cudaError_t error) {
  return error == cudaSuccess ? "cudaSuccess" : "cudaErrorDevicesUnavailable";
}

const char* cudaGetErrorString(cudaError_t error) {
  return cudaGetErrorName(error);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
