#include "drivers/gpu/buffers.hpp"

#include <algorithm>
#include <array>

#include "drivers/gpu/runtime.hpp"
#include "system/parallel.hpp"

namespace warpgrade::gpu {
namespace {

bool is_on_host(const Argument& argument) {
  return argument.memory == MemoryKind::pinned || argument.memory == MemoryKind::pageable;
}

void copy_by_runtime(void* to, const void* from, std::size_t bytes) {
  check(CUDA(cudaMemcpy)(to, from, bytes, cudaMemcpyDefault));
}

// Between the argument's buffer and the data file.
void copy(const Argument& argument, void* to, const void* from) {
  (is_on_host(argument) ? copy_in_parallel : copy_by_runtime)(to, from, argument.bytes);
}

void poison(const Argument& argument, std::byte* buffer) {
  const std::size_t bytes = argument.bytes;
  if (is_on_host(argument)) {
    return run_over_memory(
        bytes, [&](std::size_t start, std::size_t length) { fill_with_garbage(buffer + start, length); });
  }
  // Doubling what is there until the buffer is full needs no further upload.
  std::array<std::byte, 4096> seed;
  fill_with_garbage(seed.data(), seed.size());
  copy_by_runtime(buffer, seed.data(), std::min(bytes, seed.size()));
  for (std::size_t done = seed.size(); done < bytes; done *= 2)
    copy_by_runtime(buffer + done, buffer, std::min(done, bytes - done));
}

}  // namespace

void Buffers::release() {
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const Argument& argument = call_.arguments[index];
    if (!argument.pointer || argument.memory == MemoryKind::pageable) continue;
    check(argument.memory == MemoryKind::pinned ? CUDA(cudaFreeHost)(pointer(index))
                                                : CUDA(cudaFree)(pointer(index)));
  }
  values_.clear();
  pageable_.clear();
  if (std::exchange(data_is_pinned_, false)) check(CUDA(cudaHostUnregister)(data_.data()));
}

// The card then reads and writes the data file itself, several times as fast. Not every system allows it.
void Buffers::pin_data() {
  constexpr std::size_t smallest_worth_it = 16 << 20;
  std::size_t crossing = 0;
  for (const Argument& argument : call_.arguments) {
    if (!is_on_host(argument) && (argument.filled || argument.output)) crossing += argument.bytes;
  }
  if (crossing < smallest_worth_it) return;
  data_is_pinned_ = CUDA(cudaHostRegister)(data_.data(), call_.data_bytes, 0) == cudaSuccess;
  CUDA(cudaGetLastError)();
}

void Buffers::allocate(EntryCall call, int data_file) {
  release();
  call_ = std::move(call);
  data_ = Mapping(data_file, call_.data_bytes);
  pin_data();
  for (const Argument& argument : call_.arguments) {
    void* memory = nullptr;
    const std::size_t bytes = std::max<std::size_t>(argument.bytes, 1);
    if (argument.pointer && argument.memory == MemoryKind::device) check(CUDA(cudaMalloc)(&memory, bytes));
    if (argument.pointer && argument.memory == MemoryKind::pinned)
      check(CUDA(cudaMallocHost)(&memory, bytes));
    if (argument.pointer && argument.memory == MemoryKind::managed)
      check(CUDA(cudaMallocManaged)(&memory, bytes, cudaMemAttachGlobal));
    if (argument.pointer && argument.memory == MemoryKind::pageable)
      memory = pageable_.emplace_back(bytes).data();
    values_.push_back(argument.pointer ? reinterpret_cast<std::uint64_t>(memory) : argument.bits);
  }
}

void Buffers::fill() {
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const Argument& argument = call_.arguments[index];
    if (argument.filled) copy(argument, pointer(index), data_.data() + argument.offset);
    if (argument.pointer && !argument.filled) poison(argument, static_cast<std::byte*>(pointer(index)));
  }
}

void Buffers::take_back(std::size_t index) const {
  cudaPointerAttributes attributes{};
  check(CUDA(cudaPointerGetAttributes)(&attributes, pointer(index)));
  const bool is_known = attributes.type != cudaMemoryTypeUnregistered;
  if (call_.arguments[index].memory != MemoryKind::pageable) {
    if (!is_known) check(cudaErrorInvalidValue);
  } else if (is_known) {
    // Left registered, it would make the next call cheaper than the first, or make it fail.
    CUDA(cudaHostUnregister)(pointer(index));
    CUDA(cudaGetLastError)();
  }
}

void Buffers::collect() {
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const Argument& argument = call_.arguments[index];
    if (argument.pointer) take_back(index);
    if (argument.output) copy(argument, data_.data() + argument.result_offset, pointer(index));
  }
}

}  // namespace warpgrade::gpu
