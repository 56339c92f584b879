#include "system/mapping.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "system/errors.hpp"

namespace warpgrade {

Mapping::Mapping(std::size_t size) {
  if (size == 0) return;
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw system_fault("map memory");
  madvise(start, size, MADV_HUGEPAGE);
  bytes_ = {static_cast<std::byte*>(start), size};
}

Mapping::Mapping(int descriptor, std::size_t size, std::size_t offset) {
  if (size == 0) return;
  void* start =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, static_cast<off_t>(offset));
  if (start == MAP_FAILED) throw system_fault("map shared memory");
  bytes_ = {static_cast<std::byte*>(start), size};
}

Mapping::~Mapping() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

void Mapping::populate(std::size_t start, std::size_t length) const {
  constexpr int populate_for_writing = 23;  // MADV_POPULATE_WRITE, which older C libraries lack
  madvise(data() + start, length, populate_for_writing);
}

std::size_t page_size() {
  static const auto size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

}  // namespace warpgrade
