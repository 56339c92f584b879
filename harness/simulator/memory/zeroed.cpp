#include "simulator/memory/zeroed.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace warpgrade::sim {
namespace {

// From this size on an array has pages of its own, which go back to the system with it.
constexpr std::size_t smallest_mapping = 4 << 20;

}  // namespace

void* allocate_zeros(std::size_t bytes) {
  if (bytes < smallest_mapping) {
    if (void* memory = std::calloc(bytes, 1)) return memory;
    throw std::bad_alloc();
  }
  void* memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // A fault for every small page costs more than the kernel that streams through them.
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void FreeZeros::operator()(void* memory) const {
  if (bytes < smallest_mapping) {
    std::free(memory);
  } else {
    munmap(memory, bytes);
  }
}

}  // namespace warpgrade::sim
