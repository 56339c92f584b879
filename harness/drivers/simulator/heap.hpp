// The blocks that the program has from malloc and new. The driver stands in front of the C library's
// allocator to learn their sizes, and puts a known word after each.
#pragma once

#include <cstdint>
#include <optional>

namespace warpgrade::cudart {

struct HeapBlock {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
  std::uint64_t caller = 0;  // the address that the allocation returned to
};

// Blocks from before this call stay unknown. So do those of a program that has very many at once.
void watch_heap();

// The live block that holds the address, or ends just before it.
std::optional<HeapBlock> heap_block_at(std::uint64_t address);

// A block, live or not, whose end has been written over. A signal handler may call this.
std::optional<HeapBlock> overrun_heap_block();

}  // namespace warpgrade::cudart
