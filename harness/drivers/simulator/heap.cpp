#include "drivers/simulator/heap.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory_resource>
#include <mutex>
#include <new>

namespace warpgrade::cudart {
namespace {

constexpr std::uint64_t end_mark = 0xA5C3'96E1'B487'D2F9;

bool is_overrun(const HeapBlock& block) {
  return std::memcmp(reinterpret_cast<const void*>(block.start + block.bytes), &end_mark, sizeof end_mark) !=
         0;
}

// Its records lie outside the heap, where no overrun reaches them.
class HeapTable {
 public:
  void add(const HeapBlock& block) {
    // Small objects must not crowd out the arrays.
    constexpr std::size_t small_bytes = 1024;
    const std::scoped_lock lock(mutex_);
    if (blocks_.size() < (block.bytes < small_bytes ? most_blocks / 8 : most_blocks))
      blocks_[block.start] = block;
  }

  std::optional<HeapBlock> remove(const void* start) {
    const std::scoped_lock lock(mutex_);
    const auto node = blocks_.extract(reinterpret_cast<std::uint64_t>(start));
    if (node.empty()) return std::nullopt;
    if (!freed_overrun_ && is_overrun(node.mapped())) freed_overrun_ = node.mapped();
    return node.mapped();
  }

  std::optional<HeapBlock> find(std::uint64_t address) {
    const std::scoped_lock lock(mutex_);
    const auto after = blocks_.upper_bound(address);
    if (after == blocks_.begin()) return std::nullopt;
    const HeapBlock& block = std::prev(after)->second;
    return address - block.start <= block.bytes ? std::optional(block) : std::nullopt;
  }

  // An overrun goes on through the blocks above the one that it began in.
  std::optional<HeapBlock> lowest_overrun() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return std::nullopt;
    for (const auto& [start, block] : blocks_) {
      if (freed_overrun_ && start > freed_overrun_->start) break;
      if (is_overrun(block)) return block;
    }
    return freed_overrun_;
  }

 private:
  static constexpr std::size_t most_blocks = 1 << 16;

  std::mutex mutex_;
  std::array<std::byte, 256 * most_blocks> room_;
  std::pmr::monotonic_buffer_resource arena_{room_.data(), room_.size(), std::pmr::null_memory_resource()};
  std::pmr::unsynchronized_pool_resource pool_{&arena_};
  std::pmr::map<std::uint64_t, HeapBlock> blocks_{&pool_};
  std::optional<HeapBlock> freed_overrun_;
};

// Set once, before the program's code runs, and never destroyed.
HeapTable* heap_table = nullptr;

}  // namespace

void watch_heap() {
  heap_table = new HeapTable;
}

std::optional<HeapBlock> heap_block_at(std::uint64_t address) {
  return heap_table->find(address);
}

std::optional<HeapBlock> overrun_heap_block() {
  return heap_table->lowest_overrun();
}

}  // namespace warpgrade::cudart

// The address sanitizer has an allocator of its own.
#if !defined(WARPGRADE_SANITIZED)
// NOLINTBEGIN(bugprone-reserved-identifier, readability-i*)
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_realloc(void* start, std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);
void __libc_free(void* start);
}

namespace warpgrade::cudart {
namespace {

// A size that wraps around stays one that the allocator refuses.
std::size_t with_end_mark(std::size_t bytes) {
  return std::max(bytes, bytes + sizeof end_mark);
}

void* watch_block(void* start, std::size_t bytes, void* caller) {
  if (start == nullptr || heap_table == nullptr) return start;
  std::memcpy(static_cast<char*>(start) + bytes, &end_mark, sizeof end_mark);
  heap_table->add({reinterpret_cast<std::uint64_t>(start), bytes, reinterpret_cast<std::uint64_t>(caller)});
  return start;
}

std::optional<HeapBlock> forget_block(const void* start) {
  return start == nullptr || heap_table == nullptr ? std::nullopt : heap_table->remove(start);
}

void* allocate_or_throw(std::size_t bytes, void* caller) {
  while (true) {
    if (void* start = __libc_malloc(with_end_mark(bytes))) return watch_block(start, bytes, caller);
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

}  // namespace

extern "C" {

void* malloc(std::size_t bytes) noexcept {
  return watch_block(__libc_malloc(with_end_mark(bytes)), bytes, __builtin_return_address(0));
}

void* calloc(std::size_t count, std::size_t each) noexcept {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, each, &bytes)) return __libc_calloc(count, each);
  return watch_block(__libc_calloc(with_end_mark(bytes), 1), bytes, __builtin_return_address(0));
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return watch_block(__libc_memalign(alignment, with_end_mark(bytes)), bytes, __builtin_return_address(0));
}

int posix_memalign(void** result, std::size_t alignment, std::size_t bytes) noexcept {
  if (alignment < sizeof(void*) || (alignment & (alignment - 1)) != 0) return EINVAL;
  void* start = __libc_memalign(alignment, with_end_mark(bytes));
  if (start == nullptr) return ENOMEM;
  *result = watch_block(start, bytes, __builtin_return_address(0));
  return 0;
}

void* realloc(void* start, std::size_t bytes) noexcept {
  const std::optional<HeapBlock> before = forget_block(start);
  if (start != nullptr && bytes == 0) return __libc_realloc(start, 0);
  void* moved = __libc_realloc(start, with_end_mark(bytes));
  if (moved == nullptr && before) heap_table->add(*before);
  return watch_block(moved, bytes, __builtin_return_address(0));
}

void free(void* start) noexcept {
  forget_block(start);
  __libc_free(start);
}
}

}  // namespace warpgrade::cudart

// The library's own would call malloc, which would then not see the program's line. Its delete calls free.
void* operator new(std::size_t bytes) {
  return warpgrade::cudart::allocate_or_throw(bytes, __builtin_return_address(0));
}

void* operator new[](std::size_t bytes) {
  return warpgrade::cudart::allocate_or_throw(bytes, __builtin_return_address(0));
}
// NOLINTEND(bugprone-reserved-identifier, readability-i*)
#endif
