// Allocating, freeing and asking about memory.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>

#include <fmt/format.h>

#include "simulator/fixes/forgiveness.hpp"
#include "simulator/machine/transfer.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/copy.hpp"
#include "simulator/runtime/graphs/capture.hpp"
#include "simulator/runtime/graphs/node_actions.hpp"

namespace warpgrade::sim {
namespace {

template <RegionKind kind>
void allocate(Runtime& runtime, HostPointer<Word> pointer, std::size_t size) {
  runtime.host.put(pointer, 0);
  if (size > 0) runtime.host.put(pointer, runtime.allocate(kind, size).base);
}

void allocate_pinned(Runtime& runtime, HostPointer<Word> pointer, std::size_t size, unsigned flags) {
  require((flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)) == 0,
          "the flags are not valid");
  allocate<RegionKind::pinned>(runtime, pointer, size);
}

void allocate_managed(Runtime& runtime, HostPointer<Word> pointer, std::size_t size, unsigned flags) {
  require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "the flags are not valid");
  allocate<RegionKind::managed>(runtime, pointer, size);
}

void allocate_in_stream(Runtime& runtime, HostPointer<Word> pointer, std::size_t size, StreamHandle stream) {
  const Operation operation = runtime.operation_in(stream);
  runtime.host.put(pointer, 0);
  if (size == 0) return;
  const Word address = is_recorded(runtime, operation) ? record_allocation(runtime, operation, size)
                                                       : runtime.allocate(RegionKind::device, size).base;
  runtime.device.memory.nearest(address)->device = operation.device;
  runtime.host.put(pointer, address);
}

void allocate_pitched(Runtime& runtime, HostPointer<Word> pointer, HostPointer<std::size_t> pitch,
                      std::size_t width, std::size_t height) {
  constexpr std::size_t largest = 1ULL << 31;
  const std::size_t row =
      width == 0 || height == 0 ? 0 : round_up(std::min(width, largest), model::pitch_alignment);
  runtime.host.put(pitch, row);
  allocate<RegionKind::device>(runtime, pointer, row * std::min(height, largest));
}

void allocate_3d(Runtime& runtime, HostPointer<cudaPitchedPtr> result, std::size_t width, std::size_t height,
                 std::size_t depth) {
  constexpr std::size_t largest = 1ULL << 31;
  runtime.host.put(result, {nullptr, 0, width, height});
  allocate_pitched(runtime, {result.address + offsetof(cudaPitchedPtr, ptr)},
                   {result.address + offsetof(cudaPitchedPtr, pitch)}, width,
                   std::min(height, largest) * std::min(depth, largest));
}

// The live region that starts at the address and is of a kind that the current call frees.
Region& region_to_free(Runtime& runtime, Word address, std::initializer_list<RegionKind> kinds) {
  Region* region = runtime.device.memory.nearest(address);
  if (region != nullptr && region->base == address && region->freed) {
    runtime.device.log.report({FindingKind::use_after_free, runtime.call.location}, [&] {
      Finding finding =
          runtime.finding(FindingKind::use_after_free, fmt::format("{} is freed a second time", region->name),
                          "Free each allocation once.");
      finding.buffer = region->name;
      runtime.device.locations.relate(finding, region->freed_at, "first freed here");
      return finding;
    });
    throw ApiError{cudaErrorInvalidValue, "the memory is freed already"};
  }
  if (region == nullptr || region->base != address || std::ranges::count(kinds, region->kind) == 0) {
    throw ApiError{cudaErrorInvalidValue, "the pointer is not one that the matching allocation call returned",
                   "Pass the pointer itself, not its address. cudaFree goes with cudaMalloc, cudaFreeHost "
                   "with cudaMallocHost, and free with malloc."};
  }
  return *region;
}

template <RegionKind... kinds>
void free_memory(Runtime& runtime, Word address) {
  if (address == 0) return;
  Region& region = region_to_free(runtime, address, {kinds...});
  runtime.wait_for_all();
  runtime.guards.update();
  if (!forgives(runtime.device.job, FixKind::free_later, region.name)) runtime.release(region);
}

void free_in_stream(Runtime& runtime, Word address, StreamHandle stream) {
  const Operation operation = runtime.operation_in(stream);
  if (address == 0) return;
  const bool becomes_node = is_recorded(runtime, operation);
  Region& region = becomes_node ? graph_allocation_at(runtime, address)
                                : region_to_free(runtime, address, {RegionKind::device});
  const auto release = [&runtime, &region](Work& work) {
    if (!is_still_allocated(runtime, region, *work.operation)) return 0.0;
    Transfer{runtime.device, *work.operation, work.after.clock, true}.touch(region, 0, region.size, true);
    region.freed_at = work.operation->issued_at;
    runtime.device.memory.release(region);
    return 0.0;
  };
  if (becomes_node)
    return record_work(runtime, operation, {.run = release}, cudaGraphNodeTypeMemFree, address);
  runtime.queue.issue(operation, {.run = release});
}

void register_memory(Runtime& runtime, Word address, std::size_t size, unsigned flags) {
  Memory& memory = runtime.device.memory;
  require(address != 0 && size > 0 && address + size > address && flags < 2 * cudaHostRegisterReadOnly,
          "the range or the flags are not valid");
  require(memory.nearest(address) == nullptr || memory.nearest(address)->kind == RegionKind::registered,
          "CUDA allocated this memory itself");
  for (const Region* other : memory.live_regions()) {
    if (other->base < address + size && address < other->base + other->size) {
      throw ApiError{cudaErrorHostMemoryAlreadyRegistered, "part of the range is registered already"};
    }
  }
  if (size > std::min(memory.capacity(), largest_region))
    throw ApiError{cudaErrorMemoryAllocation, "the range is too large"};
  Region& region = memory.add_registered(
      address, size, "the memory registered at " + runtime.device.locations.text(runtime.call.location));
  region.owned_by_program = true;
  ++runtime.registered_ranges;
}

void unregister_memory(Runtime& runtime, Word address) {
  Region* region = runtime.device.memory.find(Host::not_null(address));
  if (region == nullptr) throw ApiError{cudaErrorHostMemoryNotRegistered, "the memory is not registered"};
  require(region->kind == RegionKind::registered && region->base == address,
          "the pointer is not the start of a registered range");
  runtime.wait_for_all();
  runtime.release(*region);
}

cudaMemoryType type_of(const Region* region) {
  if (region == nullptr) return cudaMemoryTypeUnregistered;
  if (region->kind == RegionKind::managed) return cudaMemoryTypeManaged;
  return region->kind == RegionKind::pinned || region->kind == RegionKind::registered ? cudaMemoryTypeHost
                                                                                      : cudaMemoryTypeDevice;
}

void get_device_pointer(Runtime& runtime, HostPointer<Word> pointer, Word address, unsigned flags) {
  const cudaMemoryType type = type_of(runtime.device.memory.find(address));
  require(flags == 0, "the flags must be 0");
  require(type == cudaMemoryTypeHost || type == cudaMemoryTypeManaged,
          "the memory is neither from cudaHostAlloc nor registered");
  runtime.host.put(pointer, address);
}

void get_pointer_attributes(Runtime& runtime, HostPointer<cudaPointerAttributes> result, Word address) {
  cudaPointerAttributes attributes{};
  const Region* region = runtime.device.memory.find(address);
  attributes.type = type_of(region);
  attributes.device = region == nullptr ? cudaInvalidDeviceId : static_cast<int>(region->device);
  if (attributes.type != cudaMemoryTypeUnregistered)
    attributes.devicePointer = reinterpret_cast<void*>(address);
  if (attributes.type != cudaMemoryTypeDevice) attributes.hostPointer = reinterpret_cast<void*>(address);
  runtime.host.put(result, attributes);
}

void get_memory_info(Runtime& runtime, HostPointer<std::size_t> available, HostPointer<std::size_t> total) {
  const Memory& memory = runtime.device.memory;
  if (available.address != 0) runtime.host.put(available, memory.capacity() - memory.used());
  if (total.address != 0) runtime.host.put(total, memory.capacity());
}

// Where managed memory resides changes no result.
void advise(Runtime& runtime, Word address, std::size_t size) {
  const Region* region = runtime.device.memory.find(address);
  require(type_of(region) == cudaMemoryTypeManaged && size > 0 && region->holds(address, size),
          "the range is not managed memory");
}

void prefetch(Runtime& runtime, Word address, std::size_t size, Word location) {
  advise(runtime, address, size);
#if CUDART_VERSION >= 13000
  const auto target = std::bit_cast<std::array<int, 2>>(location);
  if (target[0] == cudaMemLocationTypeDevice) require_device(runtime, target[1]);
#else
  if (static_cast<int>(location) != cudaCpuDeviceId) require_device(runtime, static_cast<int>(location));
#endif
}

void attach(Runtime& runtime, StreamHandle stream, Word address) {
  runtime.stream(stream);
  advise(runtime, address, 1);
}

void get_default_pool(Runtime& runtime, HostPointer<Word> pool, int device) {
  require_device(runtime, device);
  runtime.host.put(pool, function_window.base - 1);
}

void get_symbol_address(Runtime& runtime, HostPointer<Word> address, Word symbol) {
  runtime.host.put(address, variable_at(runtime, symbol).base);
}
void get_symbol_size(Runtime& runtime, HostPointer<std::size_t> size, Word symbol) {
  runtime.host.put(size, variable_at(runtime, symbol).size);
}

}  // namespace

std::span<const RuntimeCall> allocation_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaMalloc", serve<allocate<RegionKind::device>>},
      {"cudaMallocAsync", serve<allocate_in_stream>},
      {"cudaMallocPitch", serve<allocate_pitched>},
      {"cudaMalloc3D", serve<allocate_3d>},
      {"cudaMallocManaged", serve<allocate_managed>},
      {"cudaMallocHost", serve<allocate<RegionKind::pinned>>},
      {"cudaHostAlloc", serve<allocate_pinned>},
      {"cudaFree", serve<free_memory<RegionKind::device, RegionKind::managed>>},
      {"cudaFreeAsync", serve<free_in_stream>},
      {"cudaFreeHost", serve<free_memory<RegionKind::pinned>>},
      {"cudaHostRegister", serve<register_memory>},
      {"cudaHostUnregister", serve<unregister_memory>},
      {"cudaHostGetDevicePointer", serve<get_device_pointer>},
      {"cudaPointerGetAttributes", serve<get_pointer_attributes>},
      {"cudaMemGetInfo", serve<get_memory_info>},
      {"cudaMemAdvise", serve<advise>},
      {"cudaMemPrefetchAsync", serve<prefetch>},
      {"cudaStreamAttachMemAsync", serve<attach>},
      {"cudaDeviceGetDefaultMemPool", serve<get_default_pool>},
      {"cudaMemPoolSetAttribute", serve<accept_call>},
      {"cudaMemPoolTrimTo", serve<accept_call>},
      {"cudaGetSymbolAddress", serve<get_symbol_address>},
      {"cudaGetSymbolSize", serve<get_symbol_size>},
  });
  return table;
}

}  // namespace warpgrade::sim
