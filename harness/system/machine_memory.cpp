#include "system/machine_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "system/mapping.hpp"

namespace warpgrade {

std::uint64_t machine_memory_bytes() {
  const std::uint64_t physical = sysconf(_SC_PHYS_PAGES) * page_size();
  // Without a limit the file says "max".
  std::uint64_t allowed = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> allowed ? std::min(physical, allowed) : physical;
}

}  // namespace warpgrade
