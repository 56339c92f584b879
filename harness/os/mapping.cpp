#include "os/mapping.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "os/errors.hpp"

namespace warpgrade {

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

std::size_t page_size() {
  static const auto size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

}  // namespace warpgrade
